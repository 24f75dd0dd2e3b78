"""A ticket service behind a login, in the test's own process, so that a test can watch it and meddle with it."""

import json
import os
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from product import MISSTEP, ProductTest

PASSWORD = "open-sesame-4711"
TOKEN = "token-5f1c9a77e2"
TABLE = {
    "new": {"assign": "assigned"},
    "assigned": {"resolve": "resolved", "drop": "new"},
    "resolved": {},
}
CONFIG = """\
model:
  name: ticket
  states:
    new: {assign: assigned}
    assigned: {resolve: resolved, drop: new}
    resolved: {}
target: URL
timeout: 60s
mix: {race: 0, interrupt: 0}
login:
  send: POST /login
  json: {password: "{{env.TICKET_PASSWORD}}"}
  keep: {token: json.token}
headers: {Authorization: "Bearer {{token}}"}
create:
  send: POST /tickets
  keep: {id: json.id}
events:
  "*": POST /tickets/{{id}}/{{event}}
read: {state: json.state}
cleanup: DELETE /tickets/{{id}}?token={{token}}
"""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def reply(self, status, body):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(data))
        self.end_headers()
        self.wfile.write(data)

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        service = self.server
        service.requests.append(f"{self.command} {self.path}")
        match self.path.partition("?")[0].split("/")[1:]:
            case ["login"] if json.loads(body)["password"] == PASSWORD:
                self.reply(200, {"token": TOKEN})
            case _ if self.headers["Authorization"] != f"Bearer {TOKEN}":
                self.reply(401, {})
            case ["tickets"]:
                self.reply(201, {"id": service.create()})
            case ["tickets", ticket] if self.command == "DELETE":
                self.reply(200 if service.tickets.pop(ticket, None) else 404, {})
            case ["tickets", ticket, event] if ticket in service.tickets:
                service.on_event(self, *service.apply(ticket, event))
            case _:
                self.reply(404, {})

    do_DELETE = do_GET = do_POST


class TicketService(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.lock = threading.Lock()
        self.wrong_cells = {}  # (state, event) → where it leads, against the table
        self.on_event = Handler.reply  # answers an event that has been applied
        self.reset()

    def reset(self):
        self.tickets, self.made, self.requests = {}, 0, []

    def handle_error(self, *_):
        """A client that goes away is part of the tests."""

    def create(self):
        with self.lock:
            self.made += 1
            self.tickets[str(self.made)] = "new"
            return self.made

    def apply(self, ticket, event):
        with self.lock:
            state = self.tickets[ticket]
            to = self.wrong_cells.get((state, event), TABLE[state].get(event))
            self.tickets[ticket] = to or state
        # Echoing the token puts it into the evidence, where it must be masked.
        return 200 if to else 409, {"state": to or state, "by": TOKEN}


class TicketTest(ProductTest):
    """Has a correct service, and misstep.yaml for it."""

    def setUp(self):
        super().setUp()
        self.service = TicketService()
        threading.Thread(target=self.service.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(self.service.server_close)
        self.addCleanup(self.service.shutdown)
        os.environ["TICKET_PASSWORD"] = PASSWORD
        self.configure()

    def configure(self, changes=None):
        """`changes` are replacements in the text of the config."""
        text = CONFIG
        for old, new in {"URL": self.service.url, **(changes or {})}.items():
            self.assertIn(old, text)
            text = text.replace(old, new)
        self.write("misstep.yaml", text)

    def plant_fault(self):
        """Its shortest sequence is assign, resolve, drop."""
        self.service.wrong_cells["resolved", "drop"] = "new"

    def fuzz(self, *flags, exits, out="out", seed=1):
        return self.misstep("run", "misstep.yaml", "--seed", seed, "--jobs", 1, "--out", out, *flags, exits=exits)

    def finding_ids(self, out="out"):
        return sorted(finding["id"] for finding in self.report(out)["findings"])

    def start(self, *arguments):
        """Runs misstep in the background."""
        process = subprocess.Popen([MISSTEP, *map(str, arguments)], cwd=self.folder, text=True,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, holds):
        deadline = time.monotonic() + 100
        while not holds():
            self.assertLess(time.monotonic(), deadline, "what the test waits for never happened")
            time.sleep(0.01)
