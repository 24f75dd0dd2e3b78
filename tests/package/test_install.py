"""The existing build is installed and packaged, and then used from outside the checkout."""

import subprocess
import unittest
from pathlib import Path

from product import MISSTEP, ROOT, ProductTest

BUILD = Path(MISSTEP).resolve().parent

FOR_USERS = [
    "bin/misstep",
    "share/man/man1/misstep.1",
    "share/bash-completion/completions/misstep",
    "share/zsh/vendor-completions/_misstep",
    "share/fish/vendor_completions.d/misstep.fish",
    "share/misstep/schemas/model.schema.json",
    "share/misstep/schemas/config.schema.json",
    "share/doc/misstep/docs/findings.md",
]


class InstallTest(ProductTest):
    def tool(self, *command):
        run = subprocess.run(list(map(str, command)), cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True,
                             text=True, timeout=300)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return run.stdout

    def assert_usable(self, prefix):
        for name in FOR_USERS:
            self.assertGreater((prefix / name).stat().st_size, 0, name)
        self.assertRegex(self.tool(prefix / "bin/misstep", "demo"), r"(?s)misstep replay .*report\.html")

    def test_an_installed_copy_runs_and_can_be_built_upon(self):
        prefix = self.folder / "prefix"
        self.tool("cmake", "--install", BUILD, "--prefix", prefix)
        self.assert_usable(prefix)

        self.tool("cmake", "-S", ROOT / "drivers/examples/in_process", "-B", "example", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.tool("cmake", "--build", "example")
        self.assertRegex(self.tool(self.folder / "example/breaker_test"), r"All tests passed .* in 2 test cases")

    def test_the_debian_package_declares_its_needs_and_runs(self):
        self.tool("cpack", "-G", "DEB", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("misstep_*.deb")
        self.assertIn("libcurl4", self.tool("dpkg-deb", "--field", package, "Depends"))
        self.assertIn("graphviz", self.tool("dpkg-deb", "--field", package, "Recommends"))
        self.tool("dpkg-deb", "--extract", package, "root")
        self.assert_usable(self.folder / "root/usr")


if __name__ == "__main__":
    unittest.main()
