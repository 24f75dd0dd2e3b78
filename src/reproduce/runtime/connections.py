"""Carries out each order named on standard input: one request on one of the connections that it holds."""

import re
import socket
import ssl
import struct
import sys
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit

TARGET, CA, CERT, KEY, VERIFY = sys.argv[1:]
WIDTHS = {b"u16": 2, b"u32": 4}


class Connection:
    def __init__(self, timeout: float) -> None:
        url = urlsplit(TARGET)
        if url.scheme == "unix":
            self.socket = socket.socket(socket.AF_UNIX)
            self.socket.connect(TARGET.removeprefix("unix://"))
        else:
            self.socket = socket.create_connection((url.hostname, url.port), timeout)
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if url.scheme == "tls":
            context = ssl.create_default_context(cafile=CA or None)
            context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
            if VERIFY == "false":
                context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            if CERT:
                context.load_cert_chain(CERT, KEY or None)
            self.socket = context.wrap_socket(self.socket, server_hostname=url.hostname)
        self.unread = b""
        self.pushed: list[bytes] = []

    def take(self, pattern: bytes) -> re.Match[bytes]:
        while not (found := re.match(pattern, self.unread)):
            more = self.socket.recv(65536)
            if not more or len(self.unread) > 16 << 20:
                raise ConnectionError
            self.unread += more
        self.unread = self.unread[found.end():]
        return found

    def take_bytes(self, count: int) -> bytes:
        return self.take(rb"(?s).{%d}" % count)[0]

    def take_frame(self, kind: bytes, regex: bytes = b"", trailer: bytes = b"") -> bytes:
        if kind in WIDTHS:
            return self.take_bytes(int.from_bytes(self.take_bytes(WIDTHS[kind]), "big"))
        if kind == b"regex":
            found = self.take(regex)
            counted = found.groupdict().get("length")
            return found[0] + (self.take_bytes(int(counted) + len(trailer)) if counted else b"")
        if kind == b"smtp":
            return self.take(rb"\d{3}(?: .*|\r?)\n|(\d{3})-(?:.*\n)+?\1(?: .*|\r?)\n")[0]
        line = self.take(rb".*\n")[0]
        if kind == b"resp" and line[:1] in b"$=!" and int(line[1:]) >= 0:
            return line + self.take_bytes(int(line[1:]) + 2)
        if kind == b"resp" and line[:1] in b"*~>%":
            return line + b"".join(self.take_frame(kind) for _ in range(int(line[1:]) * (2 if line[:1] == b"%" else 1)))
        return line

    def take_reply(self, frame: tuple[bytes, ...], is_asked: bool, is_last: bool) -> bytes:
        if self.pushed and not is_asked:
            return self.pushed.pop(0)
        while True:
            reply = self.take_frame(*frame)
            if is_asked and frame[0] == b"resp" and re.match(rb">\d+\r\n(?!(\$\d+\r\n|\+)[ps]?(un)?subscribe\r)", reply):
                self.pushed.append(reply)
            elif not (is_last and frame == (b"smtp", b"final") and reply.startswith(b"1")):
                return reply


connections: dict[bytes, Connection] = {}


def exchange(call: Path, lane: bytes, how: bytes, release: float, delay: float, timeout: float, replies: bytes,
             *frame: bytes) -> str:
    if how == b"close":
        return "answered"
    if lane not in connections:
        connections[lane] = Connection(timeout)
    connection = connections[lane]
    connection.socket.settimeout(timeout)
    request = (call / "request").read_bytes()
    width = WIDTHS.get(frame[0], 0)
    if width and request and int.from_bytes(request[:width], "big") != len(request) - width:
        request = len(request).to_bytes(width, "big") + request
    # Half a request ends inside its first word, or "DEL t12" would become "DEL t1", and "lockdown" "lock".
    half = len(re.split(rb"[ \t\r\n]", request)[0]) // 2
    half = min(half, 1) if request[:1].isalpha() else half
    cut = half if how == b"half-sent" else max(1, half) if how == b"stalled" else len(request) - 1
    connection.socket.sendall(request[:cut])
    time.sleep(delay if how in (b"half-sent", b"stalled") else max(0, release - time.time()))
    if how == b"half-sent":
        return "broken_off"
    connection.socket.sendall(request[cut:])
    if how in (b"abandoned", b"reset"):
        time.sleep(delay)
        connection.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", how == b"reset", 0))
        return "broken_off"
    try:
        reply = b"".join(connection.take_reply(frame, bool(request), left == 1) for left in range(int(replies), 0, -1))
    except TimeoutError:
        return "timed_out" if request else "silent"
    (call / "reply").write_bytes(reply if width else re.sub(rb"\r?\n\Z", b"", reply))
    return "answered"


def carry_out(order: Path) -> None:
    call, lane, how, release, delay, timeout, *rest = order.read_bytes().split(b"\0")[:-1]
    folder = Path(call.decode())
    try:
        fate = exchange(folder, lane, how, int(release) / 1e6, int(delay) / 1e6, int(timeout) / 1e6, *rest)
    except (OSError, ValueError):
        fate = "closed" if lane in connections else "not_sent"
    if (fate not in ("answered", "silent") or how == b"close") and lane in connections:
        connections.pop(lane).socket.close()
    (folder / "done").write_text(fate + "\n")


for name in sys.stdin:
    threading.Thread(target=carry_out, args=[Path(name.rstrip("\n"))], daemon=True).start()
