"""The manual page and the shells' completions know every command and option that --help shows."""

import re
import subprocess
import unittest

from product import ProductTest


class CompletionTest(ProductTest):
    def commands(self):
        """Each command, with its options."""
        listing = self.misstep("--help").stdout.partition("ommands:")[2]
        names = re.findall(r"^  ([a-z]+) ", listing, re.MULTILINE)
        self.assertIn("report", names)
        helps = {name: self.misstep(name, "--help").stdout for name in names}
        return {name: set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE)) for name, text in helps.items()}

    def shell(self, *command, stdin=None):
        run = subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True, text=True, timeout=60)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        return run.stdout

    def offered_by_bash(self, line):
        script = """source completion; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _misstep misstep "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
        return set(self.shell("bash", "-c", script, "bash", *line.split(" ")).split())

    def offered_by_fish(self, line):
        listing = self.shell("fish", "--no-config", "-c", "source completion; complete -C $argv[1]", line)
        return {entry.split("\t")[0] for entry in listing.splitlines()}

    def test_bash_and_fish_complete_commands_options_and_values(self):
        commands = self.commands()
        self.write("night/report.json", "")
        self.write("notes.txt", "")
        for shell, offered in (("bash", self.offered_by_bash), ("fish", self.offered_by_fish)):
            with self.subTest(shell):
                self.write("completion", self.misstep("completion", shell).stdout)
                self.assertLessEqual(set(commands), offered("misstep "))
                for command, options in commands.items():
                    self.assertEqual(offered(f"misstep {command} --"), options)
                self.assertEqual(offered("misstep completion z"), {"zsh"})
                self.assertEqual({name.rstrip("/") for name in offered("misstep report --out ni")}, {"night"})
                self.assertEqual(offered("misstep init not"), {"notes.txt"})

    def test_zsh_is_given_every_option(self):
        self.write("completion", self.misstep("completion", "zsh").stdout)
        script = '_arguments() { print -l -- "$@" }; words=(misstep $1 --); CURRENT=3; source ./completion'
        for command, options in self.commands().items():
            given = self.shell("zsh", "-f", "-c", script, "zsh", command)
            self.assertEqual(set(re.findall(r"^\*?(--[\w-]+)", given, re.MULTILINE)), options)

    def test_the_manual_page_is_sound_and_names_every_option(self):
        page = self.shell("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", stdin=self.misstep("manual").stdout)
        sections = dict(re.findall(r"^   misstep (\w+)(.*?)(?=^ {0,3}\S)", page, re.MULTILINE | re.DOTALL))
        for command, options in self.commands().items():
            self.assertLessEqual(options - {"--help"}, set(re.findall(r"--[\w-]+", sections[command])))


if __name__ == "__main__":
    unittest.main()
