"""Credentials reach no file of a run, and its scripts still reproduce the finding."""

import json
import os
import subprocess
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from product import ProductTest

MODEL = "states: {open: {wrong: locked, right: open}, locked: {}}\n"
CONFIG = """\
model: model.yaml
login: {send: "POST /login?api_key=query%2Fkey-1", json: {user: tester, pin: 48151623}}
headers: {X-Shop-Access-Token: header-token-2, Idempotency-Key: "{{nonce}}"}
setup: {send: POST /setup, body: "user=tester&password=body-pass-3"}
create:
  send: POST /accounts
  json: {password: Right-0ne, client_secret: 'create"secret-4'}
  keep: {id: json.id, ticket: json.access_token}
events:
  right: {send: "POST /accounts/{{id}}?t={{ticket}}", json: {password: Right-0ne}}
  wrong: {send: "POST /accounts/{{id}}?t={{ticket}}", json: {password: Wr0ng-0ne}}
accepted: status == 200
mix: {race: 0, interrupt: 0}
"""
WRITTEN = {"SECRET_API_KEY": "query/key-1", "SECRET_PIN": "48151623", "SECRET_X_SHOP_ACCESS_TOKEN": "header-token-2",
           "SECRET_PASSWORD": "body-pass-3", "SECRET_CLIENT_SECRET": 'create"secret-4'}
EXPECTED = {"/login?api_key=query%2Fkey-1": '{"user":"tester","pin":48151623}',
            "/setup": "user=tester&password=body-pass-3",
            "/accounts": r'{"password":"Right-0ne","client_secret":"create\"secret-4"}'}


class Accounts(BaseHTTPRequestHandler):
    """Checks every credential. Its fault: the right password opens a locked account."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        locked = self.server.locked
        if self.path.startswith("/accounts/"):
            accepted = self.path.endswith("?t=access-token-5") and (
                "Right-0ne" in body or self.path not in locked and not locked.add(self.path))
        else:
            accepted = EXPECTED.get(self.path) == body
        self.server.made += 1
        reply = json.dumps({"id": f"account-{self.server.made}", "echo": "refresh-token-6"} | (
            {"access_token": "access-token-5", "password": "reply-pass-7"} if self.path == "/accounts" else {})).encode()
        self.send_response(200 if accepted and self.headers["X-Shop-Access-Token"] == "header-token-2" else 403)
        if self.path == "/accounts":
            self.send_header("X-Refresh-Token", "refresh-token-6")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


class SecretsTest(ProductTest):
    def test_no_file_holds_a_credential_and_the_script_asks_for_each(self):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Accounts)
        server.locked, server.made = set(), 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.write("model.yaml", MODEL)
        self.write("config.yaml", CONFIG)
        run = self.misstep("run", "config.yaml", "--target", f"http://127.0.0.1:{server.server_port}", "--jobs", 1,
                           "--max-findings", 1, "--out", "out", exits=1)

        files = [path for path in (self.folder / "out").rglob("*") if path.is_file()]
        everything = run.stdout + run.stderr + "".join(path.read_text() for path in files)
        for secret in ("key-1", "48151623", "token-2", "pass-3", "secret-4", "token-5", "token-6", "pass-7"):
            self.assertFalse(secret in everything, secret)
        [script] = (self.folder / "out").rglob("*.sh")
        self.assertRegex(script.with_suffix(".yaml").read_text(), r"(?s)account-\d.*Idempotency-Key: n.*Wr0ng-0ne.*Right-0ne")
        self.assertIn("SECRET_CLIENT_SECRET to the credential written near config.yaml:6", script.read_text())

        bare = subprocess.run(["bash", script], capture_output=True, text=True, timeout=60)
        self.assertEqual(bare.returncode, 2)
        for name in WRITTEN:
            self.assertIn(name, bare.stderr)
        given = subprocess.run(["bash", script], env=os.environ | WRITTEN, capture_output=True, text=True, timeout=60)
        self.assertEqual(given.returncode, 1, given.stdout + given.stderr)


if __name__ == "__main__":
    unittest.main()
