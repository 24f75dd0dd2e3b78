"""Runs the built program as a user would."""

import json
import os
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MISSTEP = os.environ.get("MISSTEP", str(ROOT / "build" / "misstep"))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class ProductTest(unittest.TestCase):
    """A test with a scratch folder, in which misstep runs."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="misstep-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def misstep(self, *arguments, exits=0, env=None, timeout=120):
        """Runs a command, and fails the test unless it ends with the code `exits`; None allows any."""
        run = subprocess.run([MISSTEP, *map(str, arguments)], cwd=self.folder, env={**os.environ, **(env or {})},
                             stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=timeout)
        if exits is not None:
            self.assertEqual(run.returncode, exits, run.stdout + run.stderr)
        return run

    def report(self, out="out"):
        return json.loads((self.folder / out / "report.json").read_text())

    def assert_golden(self, name, text):
        """Compares with tests/golden/NAME. UPDATE_GOLDEN=1 rewrites that file."""
        path = ROOT / "tests" / "golden" / name
        if os.environ.get("UPDATE_GOLDEN"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        self.assertEqual(path.read_text(), text)
