"""Servers that end a session by closing its connection are correct, whenever the close is noticed."""

import socketserver
import threading
import unittest
from unittest import mock

from servers import ServerTest

CONFIG = r"""
target: tcp://127.0.0.1:1
accepted: matches('OK')
greeting: true
events: {"*": "{{event}}\n"}
"""
SESSION = CONFIG + """
scope: connection
model: {states: {low: {up: high, quit: gone}, high: {down: low, quit: gone}, gone: {}}}
"""
OBSERVE = r"""
observe: {send: "get\n", read: {state: "match('OK (.+)')"}}
"""


class Session(socketserver.StreamRequestHandler):
    def handle(self):
        state = b"low"
        self.wfile.write(b"OK\n")
        for line in self.rfile:
            if not line.endswith(b"\n"):
                return
            event = line.strip()
            target = {(b"low", b"up"): b"high", (b"high", b"down"): b"low"}.get((state, event))
            state = target or state
            self.wfile.write(b"OK " + state + b"\n" if target or event in (b"get", b"quit") else b"NO\n")
            if event == b"quit":
                return


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def handle_error(self, *_):
        pass


class HangingUp(ServerTest):
    def setUp(self):
        super().setUp()
        server = Server(("127.0.0.1", 0), Session)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.target = f"tcp://127.0.0.1:{server.server_address[1]}"

    def assert_quiet(self, config, *flags):
        self.assertEqual(self.fuzz(self.write("config.yaml", config), self.target, "--max-requests", 400, *flags), [])

    def test_while_the_next_request_waits_for_its_turn(self):
        self.assert_quiet(SESSION + OBSERVE, "--rate", 300)

    def test_just_as_the_next_request_leaves(self):
        self.assert_quiet(SESSION)

    def test_when_the_client_does_so_as_its_first_step(self):
        self.assert_quiet(SESSION.replace("events: {", "events: {quit: {close: true}, ") + OBSERVE)

    def test_a_greeting_is_no_reply_where_idle_connections_close_before_their_turn(self):
        self.enterContext(mock.patch.object(Session, "timeout", 0.02))
        self.write("config.yaml", CONFIG + "model: {events: {down: {}}, states: {low: {get: low}}}\n")
        self.misstep("run", "config.yaml", "--target", self.target, "--rate", 80, "--max-requests", 200, "--out", "out",
                     exits=None)
        self.assertEqual(self.report()["findings"], [])
        self.assertGreater(self.report()["inconclusive"], 0)

    def test_learning_keeps_the_event_that_ends_a_session(self):
        self.write("config.yaml", CONFIG + OBSERVE + "scope: connection\nmodel: {events: [up, down, quit]}\n")
        self.assertIn("quit: disconnected", self.misstep("learn", "config.yaml", "--target", self.target).stdout)


if __name__ == "__main__":
    unittest.main()
