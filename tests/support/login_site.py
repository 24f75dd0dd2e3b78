"""A site with a login form, a session cookie and a CSRF token: python3 login_site.py PORT [--faulty]

The password is LOGIN_PASSWORD. With --faulty, logging out needs no token.
"""

import os
import secrets
import sys
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

SESSIONS = {}


class Site(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_GET(self):
        session = SESSIONS.get(self.session_id())
        if self.path == "/account":
            return self.answer(200, "your account") if session and session["user"] else self.answer(303)
        new_id = None if session else self.start_session(None)
        self.answer(200, f'<input name="csrf" value="{(session or SESSIONS[new_id])["csrf"]}">', new_id)

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            return None
        form = dict(parse_qsl(body.decode()))
        session = SESSIONS.get(self.session_id())
        needs_token = self.path == "/login" or "--faulty" not in sys.argv
        if not session or (needs_token and form.get("csrf") != session["csrf"]):
            return self.answer(403, "bad token")
        if self.path == "/logout":
            session["user"] = None
            return self.answer(303)
        if form.get("password") != os.environ["LOGIN_PASSWORD"]:
            return self.answer(200, "wrong password")
        return self.answer(303, new_id=self.start_session(form["user"]))

    def session_id(self):
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("session")
        return cookie and cookie.value

    def start_session(self, user):
        new_id = secrets.token_hex(8)
        SESSIONS[new_id] = {"user": user, "csrf": secrets.token_urlsafe(12) + "+/="}
        return new_id

    def answer(self, status, text="", new_id=None):
        self.send_response(status)
        if status == 303:
            self.send_header("Location", "/")
        if new_id:
            self.send_header("Set-Cookie", f"session={new_id}; Path=/; HttpOnly")
        self.send_header("Content-Length", len(text))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


if __name__ == "__main__":
    Server(("127.0.0.1", int(sys.argv[1])), Site).serve_forever()
