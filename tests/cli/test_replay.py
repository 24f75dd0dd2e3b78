"""`replay` and `shrink` on the demo's shop, and `demo` itself."""

import json
import re
import subprocess
import unittest
from xml.etree import ElementTree

from product import MISSTEP, ROOT, ProductTest, free_port
from servers import short, stop

LOCK = ["wrong"] * 3


class ShopTest(ProductTest):
    def shop(self, *flags):
        process = self.enterContext(subprocess.Popen([MISSTEP, "demo", "--serve", "--port", "0", *flags],
                                                     stdout=subprocess.PIPE, text=True, start_new_session=True))
        self.addCleanup(stop, process)
        return re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]

    def write_finding(self, name, steps):
        """With a lock that never expires, so that a slow machine cannot change the outcome."""
        self.write("login.yaml", f"extends: {ROOT}/configs/shop-login.yaml\nclock: null\n"
                                 "create: {send: 'POST /accounts?timer=off', keep: {id: json.id}}\n")
        self.write(f"suite/{name}.yaml", f"config: ../login.yaml\nsteps: {json.dumps(steps)}\n")


class Replay(ShopTest):
    def setUp(self):
        super().setUp()
        self.write_finding("lets-in", [*LOCK, "correct"])
        self.write_finding("unlocks", [{"repeat": ["wrong"], "times": 3}, "log out"])
        self.write_finding("works", ["correct", "log out"])

    def failures_in_junit(self):
        cases = ElementTree.parse(self.folder / "junit.xml").iter("testcase")
        return [case.find("failure") is not None for case in cases]

    def test_a_folder_fails_until_the_shop_is_mended(self):
        run = self.misstep("replay", "suite", "--target", self.shop(), "--junit", "junit.xml", exits=1)
        self.assertIn("Replayed 3: 1 passed, 2 failed.", run.stdout)
        self.assertEqual(self.failures_in_junit(), [True, True, False])

        run = self.misstep("replay", "suite", "--target", self.shop("--mended"), "--junit", "junit.xml")
        self.assert_golden("run/replay-passed.txt", run.stdout)
        self.assertEqual(self.failures_in_junit(), [False] * 3)

    def test_a_target_that_is_down_is_no_pass(self):
        run = self.misstep("replay", "suite/works.yaml", "--target", f"http://127.0.0.1:{free_port()}", exits=3)
        self.assertIn("1 not judged", run.stdout)

    def test_an_event_that_the_model_lacks_is_a_mistake_at_its_line(self):
        self.write_finding("typo", ["log off"])
        run = self.misstep("replay", "suite/typo.yaml", "--target", self.shop(), exits=2)
        self.assertRegex(run.stderr, r"(?s)suite/typo\.yaml:2:.*log off.*log out")

    def test_a_file_with_no_steps_is_no_pass(self):
        self.write_finding("empty", [])
        run = self.misstep("replay", "suite/empty.yaml", "--target", self.shop(), exits=2)
        self.assertRegex(run.stderr, r"suite/empty\.yaml:2:.*no steps")


class Shrink(ShopTest):
    LONG = ["correct", "log out", "wrong", "correct", "correct", "log out", *LOCK, "wrong", "log out", "correct"]

    def test_a_hand_written_sequence_becomes_a_finding_that_replays(self):
        self.write_finding("long", self.LONG)
        written = (self.folder / "suite/long.yaml").read_text()
        run = self.misstep("shrink", "suite/long.yaml", "--target", self.shop(), "--out", "out", exits=1)
        self.assertEqual((self.folder / "suite/long.yaml").read_text(), written)
        self.assertRegex(run.stdout, r"4  log out +in locked +← fails")

        replayed = self.misstep(*re.search(r"misstep (replay .*)", run.stdout)[1].split(), exits=1)
        self.assertRegex(replayed.stdout, r"4  log out +in locked +← fails")

    def test_the_folder_of_a_run_is_refused(self):
        self.write_finding("long", self.LONG)
        self.write("out/report.json", "{}")
        run = self.misstep("shrink", "suite/long.yaml", "--target", self.shop(), "--out", "out", exits=2)
        self.assertIn("holds the results of a run", run.stderr)
        self.assertFalse((self.folder / "out/findings").exists())

    def test_a_sequence_that_passes_is_left_alone(self):
        self.write_finding("long", self.LONG)
        self.misstep("shrink", "suite/long.yaml", "--target", self.shop("--mended"), "--out", "out")
        self.assertFalse((self.folder / "out").exists())


class Demo(ProductTest):
    def test_it_shows_both_login_faults_in_four_steps(self):
        run = self.misstep("demo", "--out", "out")
        found = {finding["id"]: short(finding["steps"]) for finding in self.report("out/shop-login")["findings"]}
        self.assertEqual(found["locked-correct-accepted-invalid"], [*LOCK, "correct"])
        self.assertEqual(found["locked-log-out-accepted-invalid"], [*LOCK, "log out"])
        for event in ("correct", "log out"):
            self.assertIn(f"'{event}' was accepted in 'locked'", run.stdout)


if __name__ == "__main__":
    unittest.main()
