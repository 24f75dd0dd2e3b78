"""check, show and plan, on the textbook models."""

import json
import re
import subprocess
import unittest

from product import MISSTEP, ROOT, ProductTest

MODELS = ROOT / "models"


class Tables(ProductTest):
    def ask(self, *arguments):
        return json.loads(self.misstep(*arguments, "--json").stdout)

    def copy(self, name):
        self.write(name, (MODELS / name).read_text())
        return name

    def test_counts_of_the_textbook_models(self):
        for name, wanted in {"order.yaml": (6, 7, 23, 0, 0), "login.csv": (5, 10, 10, 0, 0), "ticket.tsv": (7, 12, 30, 0, 7),
                             "order-phases.csv": (5, 5, 15, 0, 5), "task.md": (5, 24, 6, 0, 0),
                             "defect.csv": (6, 6, 22, 2, 0), "atm.mmd": (3, 4, 8, 0, 0), "upload.puml": (6, 11, 43, 0, 0)}.items():
            with self.subTest(name):
                got = self.ask("check", MODELS / name)
                self.assertEqual(tuple(got[key] for key in ("states", "valid", "invalid", "unclear", "skipped")), wanted)

    def test_check_prints_the_table_and_its_questions(self):
        self.assert_golden("check-defect.txt", self.misstep("check", self.copy("defect.csv")).stdout)

    def test_check_of_a_config_finds_states_that_look_alike(self):
        self.write("blind.yaml", f"model: {self.copy('order.yaml')}\ntarget: http://127.0.0.1:1\n"
                                 "events: {'*': 'POST /{{unique}}/{{event}}'}\n")
        alike = [problem["message"] for problem in self.ask("check", "blind.yaml")["problems"] if problem["kind"] == "look-alike"]
        self.assertEqual(alike, ["the config cannot tell these states apart: 'refunded', 'cancelled'"])

    def test_check_gives_errors_as_json_too(self):
        self.write("bad.yaml", "states:\n  a: {go: nowhere}\n")
        run = self.misstep("check", "bad.yaml", "--json", exits=2)
        [problem] = json.loads(run.stdout)["problems"]
        self.assertEqual((problem["severity"], problem["file"], problem["line"]), ("error", "bad.yaml", 2))
        self.assertIn(problem["message"], run.stderr)

    def test_a_number_picks_a_table(self):
        self.write("two.md", "|from|to|\n|-|-|\n|a|b|\n\n|from|to|\n|-|-|\n|a|b|\n|b|c|\n")
        self.assertEqual(self.ask("check", "two.md#2")["states"], 3)
        self.assertIn("no model #3", self.misstep("check", "two.md#3", exits=2).stderr)

    def test_show_says_what_a_form_cannot_hold(self):
        run = self.misstep("show", MODELS / "lockout.yaml", "--as", "mermaid")
        self.assert_golden("show-lockout.mmd", run.stdout)
        self.assertIn("mermaid cannot hold all of this model's outputs, timers' restarts", run.stderr)
        self.assertEqual(self.misstep("show", MODELS / "login.csv", "--as", "md").stderr, "")

    def test_plan_exports_test_cases(self):
        self.assert_golden("plan-salary.csv", self.misstep("plan", MODELS / "salary.csv", "--cover", "rules-expanded", "--as", "csv").stdout)
        plan = self.ask("plan", MODELS / "order.yaml", "--cover", "postman")
        self.assertEqual((plan["items"], sum(map(len, plan["sequences"]))), (7, 9))
        self.assertIn("not a coverage criterion", self.misstep("plan", MODELS / "order.yaml", "--cover", "most", exits=2).stderr)

    def test_each_stronger_criterion_finds_one_more_fault_of_the_login_lock(self):
        shop = self.enterContext(subprocess.Popen([MISSTEP, "demo", "--serve", "--port", "0"], stdout=subprocess.PIPE, text=True))
        self.addCleanup(shop.terminate)
        target = re.search(r"http://[\d.]+:\d+", shop.stdout.readline())[0]
        for cover, last_steps in {"states": [], "valid": ["correct"], "all": ["correct", "log out"]}.items():
            with self.subTest(cover):
                self.misstep("run", ROOT / "configs/shop-login.yaml", "--cover", cover, "--target", target, "--out", cover,
                             exits=1 if last_steps else 0)
                self.assertEqual(sorted(finding["steps"][-1] for finding in self.report(cover)["findings"]), last_steps)


if __name__ == "__main__":
    unittest.main()
