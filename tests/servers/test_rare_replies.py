"""Servers that use the rarer parts of their protocols. misstep and its scripts must read them alike."""

import gzip
import os
import shutil
import socketserver
import subprocess
import threading
import unittest
from http.server import BaseHTTPRequestHandler

from servers import ServerTest

LAMP = """
model: {states: {dark: {light: lit}, lit: {dim: dark}}}
target: %s://127.0.0.1:1
mix: {race: 0, interrupt: 0}
"""


class Lamps(BaseHTTPRequestHandler):
    """A login lasts for `logins_last` requests, and its end takes the cookie away."""

    def do_POST(self):
        server = self.server
        self.rfile.read(int(self.headers["Content-Length"]))
        cookies = set(self.headers.get("Cookie", "").split("; "))
        if self.path == "/login":
            server.token, server.left = server.token + 1, server.logins_last
            return self.answer(200, f"Set-Cookie: user={server.token}; Path=/")
        if cookies != {f"user={server.token}", "theme=dark"} or server.left == 0:
            return self.answer(401, "Set-Cookie: user=; Path=/; Max-Age=0")
        server.left -= 1
        if self.path == "/api/lamps":
            server.lamps.append("dark")
            return self.answer(201, f"Location: ./lamps/{len(server.lamps) - 1}")
        number, event = self.path.removeprefix("/api/lamps/").split("/")
        before, after = server.lamps[int(number)], {"light": "lit", "dim": "dark"}[event]
        server.lamps[int(number)] = after
        is_refused = before == after and not (server.is_faulty and event == "light")
        return self.answer(409 if is_refused else 200, "X-Tags: lamp", f"X-Tags:\r\n {after}")

    def answer(self, status, *headers):
        body = gzip.compress('\ufeff{"ok": true, "preview": "hi \\ud83d"}'.encode())
        lines = [f"HTTP/1.0 {status} -", "Content-Encoding: gzip", *headers, "", ""]
        self.wfile.write("\r\n".join(lines).encode() + body)


class FtpLamp(socketserver.StreamRequestHandler):
    def handle(self):
        last = b"dim\r\n"
        for line in self.rfile:
            is_refused = line == last and not (self.server.is_faulty and line == b"light\r\n")
            self.wfile.write(b"550 no\r\n" if is_refused else b"150 at it\r\n226 done\r\n")
            last = line


class RespLamp(socketserver.StreamRequestHandler):
    def handle(self):
        last = b"dim\r\n"
        for line in self.rfile:
            is_refused = line == last and not (self.server.is_faulty and line == b"light\r\n")
            self.wfile.write(b">1\r\n+news\r\n" + (b"-no\r\n" if is_refused else b"+OK\r\n"))
            last = line


class RareReplies(ServerTest):
    def start(self, handler, scheme, config):
        self.server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler)
        vars(self.server).update(is_faulty=False, lamps=[], token=0, left=0, logins_last=7)
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        threading.Thread(target=self.server.serve_forever, args=[0.02]).start()
        self.run_flags = (self.write("config.yaml", LAMP % scheme + config),
                          f"{scheme}://127.0.0.1:{self.server.server_address[1]}",
                          "--jobs", 1, "--max-requests", 100, "--max-findings", 1)

    def assert_only_the_fault_shows(self):
        self.assertEqual(self.fuzz(*self.run_flags), [])
        self.assert_covered("valid", "invalid")
        self.assertNotIn("does not accept the login", self.output.stdout + self.output.stderr)
        shutil.rmtree(self.folder / "out")
        self.server.is_faulty, self.server.logins_last = True, -1
        self.assertEqual(self.fuzz(*self.run_flags, exits=1), [["light", "light"]])
        [script] = self.folder.glob("out/**/*.sh")
        for self.server.is_faulty, exits in [(True, 1), (False, 0)]:
            run = subprocess.run(["bash", script], capture_output=True, text=True, timeout=120,
                                 env={**os.environ, "SECRET_COOKIE": "theme=dark"})
            self.assertEqual(run.returncode, exits, run.stdout + run.stderr)

    def test_http(self):
        self.start(Lamps, "http", """
login: POST /login
headers: {Cookie: theme=dark}
create: {send: POST /api/lamps, keep: {lamp: header.Location}}
events: {"*": "POST {{lamp}}/{{event}}"}
accepted: status < 300 and json.ok
read: {state: "header['X-Tags']"}
names: {"lamp, dark": dark, "lamp, lit": lit}
""")
        self.assert_only_the_fault_shows()

    def test_ftp(self):
        self.start(FtpLamp, "tcp", 'frame: smtp\nscope: connection\naccepted: status == 226\n'
                   'events: {"*": "{{event}}\\r\\n"}\n')
        self.assert_only_the_fault_shows()

    def test_resp3(self):
        self.start(RespLamp, "tcp", 'frame: resp\nscope: connection\naccepted: body == "+OK"\n'
                   'events: {"*": "{{event}}\\r\\n"}\n')
        self.assert_only_the_fault_shows()


if __name__ == "__main__":
    unittest.main()
