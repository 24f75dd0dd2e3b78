"""The drivers through the program: the exec examples, HTTP/2, and targets that misbehave."""

import signal
import socketserver
import subprocess
import threading
import unittest

from product import MISSTEP, ROOT, free_port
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

    def test_exit_codes_survive_a_parent_that_ignores_its_children(self):
        self.write("config.yaml", "model: {states: {up: {ping: refuse}}}\ntarget: exec:cat\n"
                   "events: {ping: {command: ['false']}}\n")
        run = subprocess.run([MISSTEP, "run", "config.yaml", "--cover", "all"], cwd=self.folder, timeout=120,
                             capture_output=True, text=True,
                             preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)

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


class LongQuotes(ServerTest):
    """The text is a row of tokens, so a cut in it falls inside one."""

    TOKEN = "Zq" * 16

    def assert_masked(self, config, exits):
        self.write("row", f"{self.TOKEN} " * 3000 + "\n")
        self.write("config.yaml", PING + config)
        run = self.misstep("run", "config.yaml", "--max-findings", 1, "--jobs", 1, "--out", "out",
                           exits=exits, env={"TOKEN": self.TOKEN})
        self.assertIn("*** ***", run.stdout + run.stderr)
        for text in [run.stdout, run.stderr, *(path.read_text() for path in self.folder.glob("out/**/*.*"))]:
            self.assertNotIn("ZqZq", text)

    def test_a_line_that_a_driver_prints(self):
        self.assert_masked("target: exec:cat row -\nevents: {ping: '{{env.TOKEN}}'}\n", exits=3)

    def test_the_last_words_of_a_driver(self):
        self.assert_masked("target: exec:cat row >&2\nevents: {ping: '{{env.TOKEN}}'}\n", exits=3)

    def test_the_errors_of_a_command(self):
        self.assert_masked("target: exec:cat\n"
                           "events: {ping: {command: [sh, -c, 'cat row >&2; false', '{{env.TOKEN}}']}}\n", exits=1)

    def test_a_malformed_frame(self):
        self.assert_masked(f"target: {self.redis()}\nframe: {{regex: '[^Z]*(?P<length>Z.*)\\n'}}\naccepted: true\n"
                           'events: {ping: "ECHO \\"{{repeat(env.TOKEN + \' \', 1500)}}\\"\\r\\n"}\n', exits=1)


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


class EarlyReplies(ServerTest):
    """Servers that reply over HTTP/2 before they have read the body. They accept `ping`, and refuse `poke`."""

    timeout = "60s"

    def fuzz_port(self, port, *flags, exits=0):
        config = self.write("config.yaml", """
model: {states: {up: {ping: up, poke: refuse}}}
target: https://127.0.0.1:1
tls: {ca: cert.pem}
timeout: %s
events: {"*": {send: "POST /{{event}}", body: "{{repeat('x', 200000)}}"}}
""" % self.timeout)
        return self.fuzz(config, f"https://127.0.0.1:{port}", "--jobs", 1, *flags, exits=exits)

    def assert_answered(self, port):
        self.assertEqual(self.fuzz_port(port, "--cover", "all"), [])
        self.assertEqual(self.report()["lost_replies"], 0)
        self.assert_covered("valid", "invalid")

    def node(self, handler):
        self.make_certificate()
        port = free_port()
        self.serve(port, "node", "-e", """
            const [key, cert] = ['key.pem', 'cert.pem'].map(name => require('fs').readFileSync(name));
            require('http2').createSecureServer({key, cert}, (request, reply) => {
              reply.statusCode = request.url == '/ping' ? 200 : 409;
              %s;
            }).listen(%d, '127.0.0.1');""" % (handler, port))
        return port

    def test_one_that_closes_the_stream(self):
        self.assert_answered(self.node("reply.end('done')"))

    def test_one_that_ends_its_reply_once_it_has_the_body(self):
        self.assert_answered(self.node("reply.write('do'); request.resume().on('end', () => reply.end('ne'))"))

    def test_one_that_leaves_the_upload_waiting(self):
        self.make_certificate()
        self.assert_answered(self.nginx({" reuseport;": """ ssl http2;
            ssl_certificate cert.pem; ssl_certificate_key key.pem;
            if ($uri = /ping) { return 200 done; } return 409;"""}))

    def test_one_whose_empty_reply_has_no_length(self):
        self.timeout = "3s"  # which each request waits out
        self.assert_answered(self.node("reply.end()"))

    def test_half_a_reply_is_still_none(self):
        port = self.node("reply.write('do', () => reply.destroy(new Error()))")
        self.fuzz_port(port, "--for", "1s", "--mix", "race=0,interrupt=0", exits=None)
        self.assertEqual(self.report()["lost_replies"], self.report()["requests"])


if __name__ == "__main__":
    unittest.main()
