"""report.html, as a browser shows it."""

import http.server
import json
import shutil
import threading
import unittest
import xml.etree.ElementTree as xml

from browser import Browser
from product import ROOT, ProductTest

HOSTILE = "</pre></details><script>window.hijacked=1</script><img src=x onerror=window.hijacked=1>]]>{{id}}"

CONFIG = """
model:
  states:
    "<b>shut</b>": {open: ajar, kick: "?"}
    ajar: {shut: "<b>shut</b>", kick: skip}
events: {"*": "POST /doors/{{unique}}/{{event}}"}
mix: {race: 0, interrupt: 0}
"""


class RudeDoor(http.server.BaseHTTPRequestHandler):
    """Accepts everything, and answers with markup, a terminal escape and a stray byte."""

    def do_POST(self):
        body = HOSTILE.encode() + b"\x1b[2J\xff"
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class ReportPageTest(ProductTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])

    def assert_fits(self):
        self.assertTrue(self.browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))

    def large_run(self):
        """The stored run, stretched to a chain of 200 states with 50 findings."""
        shutil.copytree(ROOT / "tests/fixtures/run-version-1", self.folder / "out")
        report = self.report()
        report["table"] = {
            "states": [f"s{n}" for n in range(200)],
            "events": [f"event {n}" for n in range(40)],
            "starts": [0],
            "marks": ["V" + ("X" if n % 4 == 0 else "I") + "I" * 38 for n in range(200)],
            "arrows": {"labels": ["event 0"], "packed": "".join(f"{n} {n + 1} 0 1," for n in range(199))},
        }
        report["findings"] = []
        for n in range(0, 200, 4):
            report["findings"].append({"id": f"at-{n}", "kind": "accepted-invalid", "state": f"s{n}", "event": "event 1"})
            evidence = [{"step": "event 0", "kind": "call", "from": f"s{k}", "to": f"s{k + 1}"} for k in range(n)]
            evidence.append({"step": "event 1", "kind": "call", "from": f"s{n}"})
            self.write(f"out/findings/at-{n}.yaml", json.dumps({"steps": [], "evidence": evidence}))
        self.write("out/report.json", json.dumps(report))
        self.misstep("report", "out", exits=1)
        return self.folder / "out/report.html"

    def test_a_hostile_reply_is_shown_as_text(self):
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), RudeDoor)
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        run = self.misstep("run", self.write("door.yaml", CONFIG), "--target", f"http://127.0.0.1:{server.server_port}",
                           "--jobs", 1, "--seed", 1, "--max-requests", 100, "--out", "out", exits=1)
        self.assertNotIn("\x1b", run.stdout + run.stderr)
        self.assertIn("<script>", xml.parse(self.folder / "out/junit.xml").find(".//failure").text)

        self.browser.open(self.folder / "out/report.html")
        self.assertIn(HOSTILE + r"\x1b[2J\xff", self.browser.text(".step.fails .exchange"))
        self.assertIn("<b>shut</b>", self.browser.text("#diagram svg"))
        self.assertIsNone(self.browser.evaluate("window.hijacked"))
        self.assertEqual(self.browser.count("script, img"), 1)
        self.assertEqual(self.browser.evaluate("performance.getEntriesByType('resource')"), [])
        self.browser.click("td.unclear a")
        self.assertIn("What should kick do in <b>shut</b>?", self.browser.text(".question:target"))

    def test_a_cell_of_a_large_table_leads_to_its_finding(self):
        self.browser.open(self.large_run())
        self.assertEqual(self.browser.text("h1"), "50 findings")
        self.assertEqual(self.browser.count(".heat tbody tr"), 200)
        self.assertEqual(self.browser.count(".finding[open]"), 0)
        self.browser.click('td a[href="#finding-at-120"]')
        self.assertIn("'event 1' was accepted in 's120'", self.browser.text(".finding[open]"))
        self.assertEqual(self.browser.text(".finding[open] .box.failed text"), "s120")
        self.assertEqual(self.browser.text("#readout"), "event 1 in s120: failed")

        self.browser.type("#filter", "s19")
        self.assertEqual(self.browser.count(".finding:not([hidden])"), 2)

    def test_the_page_fits_wide_and_narrow_windows_in_light_and_dark(self):
        page = self.large_run()
        backgrounds = set()
        for scheme, width in (("light", 1200), ("dark", 400)):
            self.browser.open(page, scheme, width)
            self.browser.click("#finding-at-120 > summary")
            self.assert_fits()
            backgrounds.add(self.browser.evaluate("getComputedStyle(document.body).backgroundColor"))
        self.assertEqual(len(backgrounds), 2)


if __name__ == "__main__":
    unittest.main()
