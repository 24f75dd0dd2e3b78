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
setup: {send: "POST /setup?app_secret=raw/key+8%3d", body: "user=tester&password=body-pass-3"}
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
           "SECRET_PASSWORD": "body-pass-3", "SECRET_CLIENT_SECRET": 'create"secret-4',
           "SECRET_APP_SECRET": "raw/key+8%3d"}
EXPECTED = {"/login?api_key=query%2Fkey-1": '{"user":"tester","pin":48151623}',
            "/setup?app_secret=raw/key+8%3d": "user=tester&password=body-pass-3",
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
    def serve(self):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Accounts)
        server.locked, server.made = set(), 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"

    def all_output(self, run):
        files = [path for path in (self.folder / "out").rglob("*") if path.is_file()]
        return run.stdout + run.stderr + "".join(path.read_text() for path in files)

    def test_no_file_holds_a_credential_and_the_script_asks_for_each(self):
        self.write("model.yaml", MODEL)
        self.write("config.yaml", CONFIG)
        run = self.misstep("run", "config.yaml", "--target", self.serve(), "--jobs", 1,
                           "--max-findings", 1, "--out", "out", exits=1)

        everything = self.all_output(run)
        for secret in ("key-1", "48151623", "token-2", "pass-3", "secret-4", "token-5", "token-6", "pass-7", "raw/key"):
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

    def test_the_answer_to_a_question_is_masked_too(self):
        self.write("config.yaml", f"""\
model: {{states: {{open: {{mint: "?"}}}}}}
target: {self.serve()}
events: {{mint: {{send: POST /accounts, read: {{output: json.access_token}}}}}}
""")
        run = self.misstep("run", "config.yaml", "--max-requests", 5, "--out", "out")
        self.assertIn("output ***", run.stdout)
        self.assertNotIn("token-5", self.all_output(run))


class Orders(BaseHTTPRequestHandler):
    """Calls an order's id its token, and gives it bare as its Location too."""

    def do_POST(self):
        server, (order, _, verb) = self.server, self.path.removeprefix("/orders/").partition("/")
        status, reply = 200, {}
        if order == "new":
            server.made += 1
            order = reply[server.id_field] = f"order_{server.made:06}"
            server.orders[order] = "denied"
        elif order not in server.orders:
            status = 404
        elif verb == "grant":
            status = 409 if server.orders[order] == "granted" and not server.is_faulty else 200
            server.orders[order] = "granted"
        elif verb == "look":
            reply["auth"] = server.orders[order]
        elif server.can_delete:
            del server.orders[order]
        else:
            status = 500
        self.wfile.write(f"HTTP/1.0 {status} -\r\nLocation: {order}\r\nContent-Encoding: UTF-8\r\n\r\n"
                         f"{json.dumps(reply)}".encode())


class HidingChangesNothing(ProductTest):
    def serve(self, name, source, model="{states: {denied: {grant: granted}, granted: {}}}", more=""):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Orders)
        vars(self.server).update(made=0, orders={}, is_faulty=False, can_delete=True, id_field="token")
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        self.write("config.yaml", f"""\
model: {model}
target: http://127.0.0.1:{self.server.server_port}
jobs: 1
mix: {{race: 0, interrupt: 0}}
create: {{send: POST /orders/new, keep: {{NAME: {source}}}}}
cleanup: POST /orders/{{{{NAME}}}}/delete
events:
  grant: POST /orders/{{{{NAME}}}}/grant
{more}""".replace("NAME", name))

    def resume_after_failed_cleanups(self, name):
        self.serve(name, "json.token")
        self.server.can_delete = False
        self.misstep("soak", "config.yaml", "--max-requests", 10, "--out", "out", exits=None)
        left = set(self.server.orders)
        self.assertTrue(left)
        self.server.can_delete = True
        self.misstep("soak", "config.yaml", "--for", "1s", "--rate", 200, "--resume", "--out", "out", exits=None)
        return left

    def test_an_id_from_a_field_named_token_is_cleaned_up_on_resuming(self):
        self.resume_after_failed_cleanups("order")
        self.assertEqual(self.server.orders, {})

    def test_an_entity_whose_secret_the_journal_withheld_is_a_leftover(self):
        left = self.resume_after_failed_cleanups("token")
        self.assertEqual(self.report()["leftovers"], len(left))
        self.assertNotIn("order_", (self.folder / "out/journal.jsonl").read_text())

    def test_a_token_in_the_query_of_a_cleanup_is_not_in_the_journal(self):
        self.serve("order", "json.token")
        config = (self.folder / "config.yaml").read_text()
        self.write("config.yaml", config.replace("/{{order}}/delete", "/any/delete?access_token={{order}}")
                   .replace("cleanup: POST", "refused: status == 409\naccepted: status == 200\ncleanup: POST"))
        self.misstep("soak", "config.yaml", "--max-requests", 10, "--out", "out", exits=None)
        journal = (self.folder / "out/journal.jsonl").read_text()
        self.assertIn("withheld", journal)
        self.assertNotIn("order_", journal)

    def test_learning_prints_no_token(self):
        self.serve("id", "json.token", "{events: [grant, mint]}",
                   '  mint: {send: POST /orders/new, read: {output: json.token}}\n')
        config = (self.folder / "config.yaml").read_text()
        self.write("config.yaml", config.replace("{id: json.token}", "{id: header.Location}"))
        learned = self.misstep("learn", "config.yaml", "--effort", 0.1).stdout
        self.assertIn("mint", learned)
        self.assertNotIn("order_", learned)

    def test_learning_sees_an_output_under_the_name_of_a_credential(self):
        self.serve("id", "json.token", "{events: [grant, look]}",
                   '  look: {send: "POST /orders/{{id}}/look", read: {output: json}}\n')
        self.server.is_faulty = True  # so that only the output tells the states apart
        self.assertIn("after grant:", self.misstep("learn", "config.yaml", "--effort", 0.1).stdout)

    def test_a_bare_location_and_an_unknown_coding(self):
        self.serve("id", "header.Location")
        self.server.id_field = "id"
        self.misstep("run", "config.yaml", "--max-requests", 50, "--out", "sound")
        self.server.is_faulty = True
        self.misstep("run", "config.yaml", "--max-findings", 1, "--out", "out", exits=1)
        [script] = (self.folder / "out").rglob("*.sh")
        self.assertIn("Location: order_", script.with_suffix(".yaml").read_text())
        for self.server.is_faulty, exits in [(True, 1), (False, 0)]:
            run = subprocess.run(["bash", script], capture_output=True, text=True, timeout=60)
            self.assertEqual(run.returncode, exits, run.stdout + run.stderr)


if __name__ == "__main__":
    unittest.main()
