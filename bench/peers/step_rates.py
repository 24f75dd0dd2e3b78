"""Checked steps a second, against an nginx that accepts the one event of a one-state table."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from subprocess import DEVNULL

from tools import Target, Toolbox

SECONDS = 5
ROUNDS = 3
PEERS = ["fast-check-plain", "hypothesis-plain"]

# Only steps are logged, each as its time; creating and deleting count against every tool alike.
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  keepalive_requests 1000000000;
  log_format time $msec;
  server {
    listen 127.0.0.1:PORT;
    location = /things/1/e0 { access_log steps time buffer=64k; return 200 '{"state":"s0"}'; }
    location / { access_log off; return 200 '{"id":1}'; }
  }
}
"""


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder: Path) -> Iterator[Target]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX.replace("PORT", str(port)))
    with subprocess.Popen(["/usr/sbin/nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as server:
        try:
            while server.poll() is None and not is_listening(port):
                time.sleep(0.01)
            yield Target(port, [[0]], "{states: {s0: {e0: s0}}}", shows_state=True)
        finally:
            server.terminate()


def rates(toolbox: Toolbox, tool: str) -> tuple[float, float]:
    """Steps for each second from the first step to the last, and for each second of the tool's own CPU time."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with nginx(folder) as target:
            if tool in PEERS:
                command = toolbox.peer_command(tool, target, 1)
            else:
                flags = tool.split()[1:]
                command = toolbox.misstep_command(folder, target, 1, "--mix", "race=0,interrupt=0", *flags)
            process = subprocess.Popen(command, cwd=folder, stdout=DEVNULL, stderr=DEVNULL)
            time.sleep(SECONDS)
            if process.poll() is not None:
                raise RuntimeError(f"{tool} ended early, with code {process.returncode}")
            process.kill()
            usage = os.wait4(process.pid, 0)[2]
        times = (folder / "steps").read_text().split()
    return len(times) / (float(times[-1]) - float(times[0])), len(times) / (usage.ru_utime + usage.ru_stime)


def compare(toolbox: Toolbox) -> None:
    tools = ["misstep --jobs 8", "misstep --jobs 1", *PEERS]
    rounds = [[rates(toolbox, tool) for tool in tools] for _ in range(ROUNDS)]
    print(f"{'':20}{'steps/s':>10}{'steps/CPU s':>14}")
    for tool, measured in zip(tools, zip(*rounds)):
        by_clock, by_cpu = map(median, zip(*measured))
        print(f"{tool:20}{by_clock:10.0f}{by_cpu:14.0f}")
