"""What `run` prints, its exit codes, and its flags."""

import re
import unittest

from product import free_port
from ticket_service import TicketTest


def steady(text):
    """Without what differs from one run to the next, or with each change to the search."""
    for pattern, replacement in [(r"127\.0\.0\.1:\d+", "127.0.0.1:PORT"), (r"/tickets/\d+", "/tickets/ID"),
                                 (r"(?<=sequences, )\S+,", "TIME,"), (r"[\d,]+ requests in \d+", "N requests in N"),
                                 (r"reproduced in (\d+) of \1 runs", "reproduced in N of N runs")]:
        text = re.sub(pattern, replacement, text)
    return text


class CommandLine(TicketTest):
    def test_the_version(self):
        self.assertRegex(self.misstep("--version").stdout, r"\Amisstep \d+\.\d+\.\d+\n\Z")

    def test_the_help_names_each_command_and_each_has_its_own(self):
        listed = self.misstep("--help").stdout
        for command in "demo init check show plan run soak replay shrink report learn".split():
            self.assertRegex(listed, rf"\n  {command} +\w")
            self.assertIn(f"Usage: misstep {command}", self.misstep(command, "--help").stdout)
        self.assert_golden("run/help.txt", self.misstep("run", "--help").stdout)

    def test_a_mistake_in_the_call_is_named_and_nothing_is_sent(self):
        for flags, said in [(["--for", "soon"], "soon is not a duration"), (["--jobs", 0], "--jobs"),
                            (["--mix", "rase=0"], "race"), (["--cover", "most"], "most"), (["--quick"], "--quick"),
                            (["--known", "nowhere"], "nowhere"), (["--target", "ftp://127.0.0.1"], "not an address")]:
            with self.subTest(flags):
                run = self.misstep("run", "misstep.yaml", *flags, exits=2)
                self.assertIn(said, run.stderr)
                self.assertEqual(run.stdout, "")
        self.assertIn("absent.yaml", self.misstep("run", "absent.yaml", exits=2).stderr)
        self.assertEqual(self.service.requests, [])


class Verdicts(TicketTest):
    def test_a_correct_service_is_covered_and_left_clean(self):
        run = self.fuzz("--max-requests", 300, exits=0)
        self.assert_golden("run/nothing-found.txt", steady(run.stdout))
        self.assertEqual(self.report()["requests"], len(self.service.requests))
        self.assertEqual(self.service.tickets, {})

    def test_a_finding_and_the_summary(self):
        self.plant_fault()
        run = self.fuzz("--cover", "all", exits=1)
        self.assert_golden("run/finding.txt", steady(run.stdout))
        self.assertLessEqual({"report.json", "report.html", "junit.xml", "run.log", "findings"},
                             {path.name for path in (self.folder / "out").iterdir()})

    def test_the_search_finds_the_shortest_sequence(self):
        self.plant_fault()
        self.fuzz("--max-findings", 1, exits=1)
        (finding,) = self.report()["findings"]
        self.assertEqual((finding["kind"], finding["steps"]), ("accepted-invalid", ["assign", "resolve", "drop"]))

    def test_a_target_that_is_down_is_no_pass(self):
        port = free_port()
        run = self.fuzz("--target", f"http://127.0.0.1:{port}", "--for", "1s", exits=3)
        self.assertIn(str(port), run.stderr)
        self.assertEqual(self.finding_ids(), [])


class Flags(TicketTest):
    def test_a_known_finding_is_counted_but_only_a_new_one_fails_the_run(self):
        self.plant_fault()
        self.fuzz("--max-findings", 1, exits=1, out="before")
        self.fuzz("--cover", "all", "--known", "before/findings", exits=0)
        self.assertEqual([finding["known"] for finding in self.report()["findings"]], [True])

        self.service.wrong_cells["new", "resolve"] = "resolved"
        run = self.fuzz("--cover", "all", "--known", "before/findings", exits=1, out="after")
        self.assertEqual(re.findall(r"misstep replay (\S+)", run.stdout),
                         ["after/findings/new-resolve-accepted-invalid.yaml"])

    def test_cover_sends_the_plan_once_and_nothing_else(self):
        self.plant_fault()
        self.fuzz("--cover", "valid", exits=0)
        plan = self.misstep("plan", "misstep.yaml", "--cover", "valid", "--as", "csv").stdout
        planned = [row.split(",")[3] for row in plan.splitlines()[1:]]
        self.assertEqual(re.findall(r"/tickets/\d+/(\w+)", " ".join(self.service.requests)), planned)
        self.assertEqual(self.report()["coverage"]["valid"], [3, 3])

    def test_a_seed_fixes_every_request(self):
        def requests_with(seed, out):
            self.service.reset()
            self.fuzz("--max-requests", 300, exits=1, out=out, seed=seed)
            return self.service.requests

        self.plant_fault()
        first = requests_with(7, "first")
        self.assertEqual(requests_with(7, "again"), first)
        self.assertNotEqual(requests_with(8, "other"), first)

    def test_a_folder_that_holds_another_run_is_left_as_it_is(self):
        self.fuzz("--cover", "states", exits=0)
        before = self.report()
        self.service.reset()
        self.assertIn("holds the results of another run", self.fuzz(exits=2).stderr)
        self.assertEqual((self.report(), self.service.requests), (before, []))

    def test_each_run_gets_a_folder_of_its_own_by_default(self):
        for _ in range(2):
            self.misstep("run", "misstep.yaml", "--cover", "states")
        self.assertEqual(len(list(self.folder.glob("misstep-out/*/report.json"))), 2)


if __name__ == "__main__":
    unittest.main()
