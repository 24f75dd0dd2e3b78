"""Does what docs/tutorial.md says, block by block, and compares what it shows."""

import re
import shlex
import unittest

from product import MISSTEP, ROOT, free_port
from servers import ServerTest

BLOCK = re.compile(r"(?:`(?P<file>[\w.]+)`:\n\n)?^```(?P<kind>\w+)\n(?P<text>.*?)^```$", re.DOTALL | re.MULTILINE)


def pattern_of(shown):
    """`…` stands for any text, and so does all before the first line and after the last."""
    return "(?s)" + ".*".join(re.escape(part.strip("\n")) for part in shown.split("…"))


class TutorialTest(ServerTest):
    def test_every_command_prints_what_the_tutorial_shows(self):
        tutorial = (ROOT / "docs/tutorial.md").read_text()
        ports = {"node": free_port(), "misstep": free_port()}
        tutorial = tutorial.replace("8000", str(ports["node"])).replace("8001", str(ports["misstep"]))
        server = None
        exit_codes = []
        for file, kind, text in BLOCK.findall(tutorial):
            if kind == "sh":
                program, *arguments = shlex.split(text)
                if server:
                    server.terminate()
                    server.wait()
                server = self.serve(ports[program], MISSTEP if program == "misstep" else program, *arguments)
            elif kind == "console":
                exit_codes += [self.compare(*session.split("\n", 1)) for session in text.split("$ misstep ")[1:]]
            elif kind == "diff":
                old, new = (line[1:] for line in text.splitlines())
                self.write(file, (self.folder / file).read_text().replace(old, new))
            else:
                self.write(file, text)
        self.assertEqual([(command, code) for command, code in exit_codes if code != 0], [
            ("run misstep.yaml --max-findings 1 --out first", 1),
            ("replay first/findings", 1),
            ("run login.yaml --cover valid", 1),
            ("run login.yaml --cover all", 1),
        ])

    def compare(self, command, shown):
        run = self.misstep(*shlex.split(command), exits=None)
        self.assertRegex(run.stdout, pattern_of(shown), f"misstep {command}\n{run.stdout}{run.stderr}")
        return command, run.returncode


if __name__ == "__main__":
    unittest.main()
