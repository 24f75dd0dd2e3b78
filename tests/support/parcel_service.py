"""A small service with faults to switch on, over HTTP, a socket, or (as a program) as an exec driver."""

import json
import socketserver
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, unquote

PASSWORD = "it's \"$(a)\" s3cret"
MODEL = r"""
vars: {stamps: 0, remark: "it's $HOME `x` \"é\" \\"}
events: {stamp: {note: "{{remark}}"}}
states:
  open: {stamp: {to: stamped, do: stamps += 1, output: "{{note}}"}}
  stamped: {send: sent, after 10m: lapsed}
  sent: {}
  lapsed: {}
"""


class Parcels:
    def __init__(self, fault):
        self.fault, self.all, self.made, self.lock = fault, {}, 0, threading.Lock()
        self.tickets = []  # each can be redeemed once
        self.speed = None  # how many times faster than real time its clocks run; by default they stand still

    def view(self, parcel):
        age = parcel["moved"] + ((time.monotonic() - parcel["since"]) * self.speed if self.speed else 0)
        if parcel["state"] == "stamped" and age >= {"early": 120, "late": 1e9}.get(self.fault, 600):
            parcel["state"] = "lapsed"
        return {"state": parcel["state"].upper(), "stamps": parcel["stamps"]}

    def dawdle(self):
        if self.fault == "race":
            self.lock.release()
            time.sleep(0.05)
            self.lock.acquire()

    def add(self, parcel, seen):
        if seen != parcel["stamps"]:
            return 412, {}
        self.dawdle()
        parcel["stamps"] = seen + 1
        return 200, {"stamps": seen + 1}

    def stamp(self, parcel, note):
        if parcel["state"] != "open":
            return 409, {}
        self.dawdle()
        parcel.update(state="stamped", stamps=parcel["stamps"] + 1, since=time.monotonic(), moved=0)
        return 200, {"note": {"output": note.upper(), "echo": f"for tok-0123456789 and {PASSWORD}"}.get(self.fault, note)}

    def handle(self, key, action, arguments):
        with self.lock:
            if action == "new":
                self.made += 1
                key = f"p {self.made}/é"
                self.all[key] = {"state": "open", "stamps": 0, "since": 0, "moved": 0}
                return 201, {"id": key}
            if action == "ping":
                self.tickets.append(len(self.tickets))
                return 200, {"ticket": self.tickets[-1]}
            parcel = self.all[key]
            view = self.view(parcel)
            if action == "stamp":
                return self.stamp(parcel, arguments["note"])
            if action == "add":
                return self.add(parcel, arguments)
            if action == "redeem":
                was_open, self.tickets[arguments] = self.tickets[arguments] is not None, None
                return self.add(parcel, parcel["stamps"]) if was_open else (500, {})
            if action == "send":
                if parcel["state"] != "stamped" and not (self.fault == "cell" and parcel["state"] == "sent"):
                    return (500 if self.fault == "error" else 409), {}
                parcel["state"] = "sent"
            elif action == "advance":
                parcel["moved"] += arguments["ms"] / 1000
            elif action == "delete":
                del self.all[key]
            elif action == "broken" and self.fault == "half":
                parcel["stamps"] += 5
            return 200, view


class HttpHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        _, key, action = map(unquote, self.path.split("/"))
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            self.server.parcels.handle(key, "broken", {})
            return
        is_form = "form" in self.headers.get("Content-Type", "")
        arguments = dict(parse_qsl(body.decode())) if is_form else json.loads(body or "{}")
        if action == "login":
            status, reply = (200, {"token": "tok-0123456789"}) if arguments["password"] == PASSWORD else (401, {})
        elif (self.headers["Authorization"], self.headers["Cookie"]) != ("Bearer tok-0123456789", "sid=cookie-0123"):
            status, reply = 401, {}
        else:
            status, reply = self.server.parcels.handle(key, action, arguments)
        self.send_response(status)
        if action == "login":
            self.send_header("Set-Cookie", "sid=cookie-0123; Path=/")
        if action == "new" and status == 201:
            self.send_header("Location", f"http://{self.headers['Host']}/{quote(reply['id'], safe='')}")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


class LineHandler(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"hello\r\n")
        for line in self.rfile:
            if line.endswith(b"\n"):
                action, key, arguments = line.decode().rstrip().split("|")
                status, reply = self.server.parcels.handle(key, action, json.loads(arguments))
                self.wfile.write(json.dumps({"status": status, **reply}).encode() + b"\r\n")


def serve(test, parcels, scheme):
    """Starts a server that ends with the test, and gives its address."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), HttpHandler if scheme == "http" else LineHandler)
    server.parcels, server.handle_error = parcels, lambda *_: None
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    test.addCleanup(server.server_close)
    test.addCleanup(server.shutdown)
    return f"{scheme}://127.0.0.1:{server.server_address[1]}"


if __name__ == "__main__":
    driven = Parcels(sys.argv[1])
    for request in map(json.loads, sys.stdin):
        name, parcel_key = request["send"].split("|")
        code, answer = driven.handle(parcel_key, name, request["json"])
        print(json.dumps({"id": request["id"], "status": code, "json": answer}), flush=True)
