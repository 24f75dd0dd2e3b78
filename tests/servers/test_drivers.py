"""The drivers through the program: the exec examples, HTTP/2, and targets that misbehave."""

import socketserver
import threading
import unittest

from product import ROOT
from servers import ServerTest, short

PING = """
model: {states: {up: {ping: up}}}
timeout: 1s
mix: {race: 0, interrupt: 0}
"""


class ExecDrivers(ServerTest):
    def test_the_examples_cover_their_models(self):
        for name in ["future", "stream"]:
            with self.subTest(name):
                self.misstep("run", ROOT / f"drivers/examples/{name}.yaml", "--max-requests", 500, "--out", name)
                coverage = self.report(name)["coverage"]
                self.assertEqual([coverage["valid"][0], coverage["invalid"][0]],
                                 [coverage["valid"][1], coverage["invalid"][1]])

    def test_a_driver_that_prints_rubbish_is_quoted(self):
        self.write("config.yaml", PING + "target: 'exec:echo warming up; cat'\nevents: {ping: ping}\n")
        self.assertIn("printed 'warming up'", self.misstep("run", "config.yaml", exits=3).stderr)

    def test_a_command_that_cannot_start_is_a_mistake_in_the_config(self):
        self.write("config.yaml", PING + "target: exec:cat\nevents:\n  ping: {command: [./missing]}\n")
        self.assertRegex(self.misstep("run", "config.yaml", exits=2).stderr, r"config.yaml:7:.*cannot run './missing'")

    def test_a_driver_that_dies_loses_no_finding(self):
        self.write("driver.py", """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    if request["id"] > 300:
        sys.exit("out of luck")
    print(json.dumps({"id": request["id"], "status": 200}), flush=True)
""")
        self.write("config.yaml", """
model: {events: {forbidden: {}}, states: {up: {ping: up}}}
target: exec:python3 driver.py
events: {"*": "{{event}}"}
""")
        run = self.misstep("run", "config.yaml", "--jobs", 1, "--out", "out", exits=1)
        self.assertIn("out of luck", run.stderr)
        self.assertEqual([short(finding["steps"]) for finding in self.report()["findings"]], [["forbidden"]])


class BadFrames(ServerTest):
    def fuzz_server(self, frame, answer, exits):
        """`answer` is called with the connection's output, for each line that it reads."""

        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                try:
                    for _ in self.rfile:
                        answer(self.wfile)
                except ConnectionError:
                    pass

        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        config = self.write("config.yaml", PING + f"target: tcp://127.0.0.1:1\nframe: {frame}\n"
                            "events: {ping: \"PING\\r\\n\"}\naccepted: body == '+PONG'\n")
        return self.fuzz(config, f"tcp://127.0.0.1:{server.server_address[1]}", "--jobs", 1,
                         "--max-requests", 100, "--max-findings", 1, exits=exits)

    def test_a_malformed_frame_is_explained(self):
        self.assertEqual(self.fuzz_server("resp", lambda out: out.write(b"\x1b[2Jhello\r\n"), exits=1), [["ping"]])
        self.assertIn("expected a RESP value", self.output.stdout)
        self.assertNotIn("\x1b", self.output.stdout)

    def test_an_endless_frame_is_cut_short(self):
        def flood(out):
            for _ in range(1000):
                out.write(b"x" * 100_000)

        self.assertEqual(self.fuzz_server("line", flood, exits=1), [["ping"]])
        self.assertIn("larger than 16 MiB", self.output.stdout)

    def test_a_frame_that_nobody_asked_for_is_never_a_reply(self):
        self.assertEqual(self.fuzz_server("line", lambda out: out.write(b"+PONG\r\n-SPAM\r\n"), exits=0), [])


class Https(ServerTest):
    """WebDAV on an nginx that takes only HTTP/2, and only with a client certificate."""

    def fuzz_with(self, tls, exits):
        self.make_certificate()
        port = self.nginx({" reuseport;": """ ssl http2;
            ssl_protocols TLSv1.3; ssl_certificate cert.pem; ssl_certificate_key key.pem;
            ssl_client_certificate cert.pem; ssl_verify_client on;
            if ($server_protocol != HTTP/2.0) { return 505; }""", "worker_processes 2": "worker_processes 1"})
        config = self.write("config.yaml", f"extends: {ROOT}/configs/webdav-resource.yaml\ntls: {tls}\n" + """
model: {states: {absent: {put: file}, file: {put: file, delete: absent}}}
events:
  put: {send: "PUT /{{unique}}/it", body: some text}
  delete: DELETE /{{unique}}/it
names: {200: file, 404: absent}
""")
        return self.fuzz(config, f"https://127.0.0.1:{port}", "--max-requests", 2000, exits=exits)

    def test_interrupts_over_http2_harm_no_other_sequence(self):
        self.assertEqual(self.fuzz_with("{ca: cert.pem, cert: cert.pem, key: key.pem}", exits=0), [])
        self.assert_covered("valid", "invalid", "raced", "interrupted")
        self.assertEqual(self.report()["outages"], [])

    def test_an_untrusted_certificate_is_explained(self):
        self.fuzz_with("{cert: cert.pem, key: key.pem}", exits=3)
        self.assertIn("certificate is not trusted", self.output.stderr)


if __name__ == "__main__":
    unittest.main()
