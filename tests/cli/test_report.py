"""The report command, on a stored run of format version 1, which every later version must open."""

import json
import re
import shutil
import subprocess
import unittest
import xml.etree.ElementTree as xml

from product import MISSTEP, ROOT, ProductTest


class ReportTest(ProductTest):
    def stored_run(self, name, **changes):
        shutil.copytree(ROOT / "tests/fixtures/run-version-1", self.folder / name)
        report = {**self.report(name), **changes}
        self.write(f"{name}/report.json", json.dumps(report))
        return report

    def test_one_run_is_reported_in_place(self):
        stored = self.stored_run("out")
        self.assert_golden("report/stored-run.txt", self.misstep("report", "out", exits=1).stdout)
        self.assertEqual(self.report(), stored)
        failures = xml.parse(self.folder / "out/junit.xml").findall(".//failure")
        self.assertEqual([failure.get("type") for failure in failures], [found["kind"] for found in stored["findings"]])
        self.assertIn("# misstep: ", (self.folder / "out/summary.md").read_text())

    def test_the_stored_findings_still_replay(self):
        with subprocess.Popen([MISSTEP, "demo", "--serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as shop:
            try:
                target = re.search(r"http://[\d.]+:\d+", shop.stdout.readline())[0]
                replay = self.misstep("replay", ROOT / "tests/fixtures/run-version-1", "--target", target, exits=1)
            finally:
                shop.terminate()
        self.assertRegex(replay.stdout, "half-done|not-linearizable")

    def test_several_runs_are_merged_into_a_new_folder(self):
        first = self.stored_run("first")
        self.stored_run("second", seed=2, findings=first["findings"][:1])
        self.misstep("report", "first", "second", "./first", exits=1)
        (out,) = (self.folder / "misstep-out").iterdir()
        both = self.report(out)
        self.assertEqual(both["requests"], 2 * first["requests"])
        self.assertEqual(both["coverage"], first["coverage"])
        self.assertEqual(len(both["findings"]), len(first["findings"]))
        self.assertEqual(both["findings"][0]["seen"], 2 * first["findings"][0]["seen"])
        for finding in both["findings"]:
            self.assertIn("evidence:", (out / finding["file"]).read_text())

    def test_the_exit_code_is_that_of_run(self):
        self.stored_run("clean", findings=[])
        self.stored_run("down", findings=[], trouble="the target was down")
        self.misstep("report", "clean")
        self.misstep("report", "clean", "down", "--out", "both", exits=3)

    def test_no_run_is_overwritten(self):
        first = self.stored_run("first")
        self.stored_run("second")
        self.assertIn("already holds", self.misstep("report", "first", "second", "--out", "first", exits=2).stderr)
        self.assertEqual(self.report("first"), first)

    def test_a_folder_with_no_run_is_a_mistake(self):
        self.assertIn("nowhere: error: this is not the folder of a run", self.misstep("report", "nowhere", exits=2).stderr)

    def test_without_graphviz_only_the_diagrams_are_missing(self):
        stored = self.stored_run("out")
        broken = self.write("broken/dot", "#!/bin/sh\necho rubbish\nexit 1\n")
        broken.chmod(0o755)
        for path in (self.folder / "empty", broken.parent):
            self.misstep("report", "out", exits=1, env={"PATH": str(path)})
            page = (self.folder / "out/report.html").read_text()
            self.assertIn("Diagrams need Graphviz", page)
            self.assertNotIn('aria-label="State diagram"', page)
            self.assertEqual(page.count('class="card finding"'), len(stored["findings"]))


if __name__ == "__main__":
    unittest.main()
