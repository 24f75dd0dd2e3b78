"""A long run that is interrupted, killed or out of disk loses no finding, and leaves nothing behind."""

import base64
import signal
import subprocess
import threading
import unittest

from product import MISSTEP, free_port
from ticket_service import PASSWORD, TOKEN, Handler, TicketTest

FINDING = "resolved-drop-accepted-invalid"
JOBS = 4
SOAK = ["soak", "misstep.yaml", "--jobs", JOBS, "--rate", 500, "--out", "out"]


class Soak(TicketTest):
    def start_until_found(self):
        def is_shrunk():
            is_begun = (self.folder / "out/report.json").exists()
            return is_begun and any(each.get("shrunk") for each in self.report()["findings"])

        self.plant_fault()
        process = self.start(*SOAK, "--for", "10m")
        self.wait_until(is_shrunk)
        return process

    def kill_in_mid_sequence(self, process):
        """Every job is held at an event first, so that no ticket has been made whose id misstep has yet to hear."""
        held, killed = [], threading.Event()
        self.service.on_event = lambda *call: (held.append(call), killed.wait())
        self.wait_until(lambda: len(held) >= JOBS)
        process.kill()
        process.wait()
        killed.set()
        self.service.on_event = Handler.reply

    def assert_no_secret(self, printed):
        files = {path.name: path.read_text() for path in self.folder.glob("out/**/*") if path.is_file()}
        self.assertIn("***", files[f"{FINDING}.yaml"])
        for name, text in {**files, "what was printed": printed}.items():
            for secret in (PASSWORD, TOKEN):
                self.assertNotIn(secret, text, name)
                self.assertNotIn(base64.b64encode(secret.encode()).decode()[:16], text, name)

    def assert_ends_in_order_at(self, ending):
        process = self.start_until_found()
        process.send_signal(ending)
        printed, _ = process.communicate(timeout=100)
        self.assertEqual(process.returncode, 1, printed)
        self.assertIn("out/report.html", printed)
        self.assertTrue(self.report()["finished"])
        self.assertEqual(self.finding_ids(), [FINDING])
        self.assertEqual(self.service.tickets, {})
        self.assert_no_secret(printed)

    def test_sigint_ends_it_in_order(self):
        self.assert_ends_in_order_at(signal.SIGINT)

    def test_sigterm_ends_it_in_order(self):
        self.assert_ends_in_order_at(signal.SIGTERM)

    def test_a_hang_up_ends_it_in_order(self):
        self.addCleanup(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL))
        self.assert_ends_in_order_at(signal.SIGHUP)

    def test_it_resumes_after_a_kill(self):
        process = self.start_until_found()
        self.kill_in_mid_sequence(process)
        before = self.report()
        self.assertEqual(len(self.service.tickets), JOBS)
        self.assertGreater((self.folder / "out/journal.jsonl").stat().st_size, 0)
        self.assert_no_secret(process.stdout.read())

        elsewhere = self.misstep(*SOAK, "--resume", "--target", f"http://127.0.0.1:{free_port()}", exits=2)
        self.assertIn("left entities on", elsewhere.stderr)

        self.service.wrong_cells.clear()
        resumed = self.misstep(*SOAK, "--resume", "--for", "1s", exits=1)
        self.assertEqual(self.finding_ids(), [FINDING])
        self.assertGreater(self.report()["requests"], before["requests"])
        self.assertEqual(self.service.tickets, {})
        self.assert_no_secret(resumed.stdout + resumed.stderr)

    def test_a_folder_in_use_is_refused_even_to_resume(self):
        self.start_until_found()
        self.assertIn("another run is using out", self.misstep(*SOAK, "--resume", exits=2).stderr)

    def test_a_full_disk_loses_neither_the_finding_nor_the_cleanup(self):
        # With no room for a file to grow, each write fails as it does on a full disk.
        self.plant_fault()
        without_room = ["sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "sh"]
        run = subprocess.run([*without_room, MISSTEP, *map(str, SOAK), "--max-findings", "1"],
                             cwd=self.folder, capture_output=True, text=True, timeout=100)
        self.assertEqual(run.returncode, 1, run.stdout + run.stderr)
        self.assertRegex(run.stdout, r"(?s)1  assign.*2  resolve.*3  drop")
        self.assertIn("File too large", run.stderr)
        self.assertEqual(self.service.tickets, {})


if __name__ == "__main__":
    unittest.main()
