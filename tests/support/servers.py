"""Starts the servers that the tests fuzz, each on a free port of 127.0.0.1, and stops them afterwards."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from product import ROOT, ProductTest, free_port

PATH = os.environ["PATH"] + ":/usr/sbin"


def events_of(step):
    """A step in short: "pay", "race(pay, pay)", "wait" or "abandoned(pay)". A loop is written out."""
    if isinstance(step, str):
        return [step]
    if "repeat" in step:
        return short(step["repeat"]) * step["times"]
    if "race" in step:
        return [f"race({', '.join(short(step['race']))})"]
    if "wait" in step:
        return ["wait"]
    return [f"{step['interrupt']}({step['event']})" if "interrupt" in step else step["event"]]


def short(steps):
    return [event for step in steps for event in events_of(step)]


def stop(process):
    process.terminate()
    try:
        process.wait(timeout=20)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class ServerTest(ProductTest):
    def serve(self, port, *command, env=None):
        """Runs `command` until the test ends, and gives its process once it listens on `port`."""
        log = self.folder / f"server-{port}.log"
        with log.open("w") as output:
            process = subprocess.Popen(list(map(str, command)), cwd=self.folder, start_new_session=True,
                                       env={**os.environ, "PATH": PATH, **(env or {})},
                                       stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        self.addCleanup(stop, process)
        deadline = time.monotonic() + 60
        while process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return process
            time.sleep(0.02)
        self.fail(f"{command[0]} did not start:\n{log.read_text()}")

    def fuzz(self, config, target, *flags, exits=0, env=None):
        """Runs a config, named from the project's root or in full, and gives each finding's steps in short."""
        self.output = self.misstep("run", ROOT / config, "--target", target, "--seed", 1, "--out", "out", *flags,
                                   exits=exits, env=env)
        return [short(finding["steps"]) for finding in self.report()["findings"]]

    def assert_covered(self, *kinds):
        for kind in kinds:
            covered, total = self.report()["coverage"][kind]
            self.assertEqual(covered, total, f"coverage of {kind}")

    def make_certificate(self):
        """Writes cert.pem and key.pem, which serve as the server's, the client's and the authority's."""
        subprocess.run("openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key.pem -out cert.pem "
                       "-addext subjectAltName=IP:127.0.0.1".split(), cwd=self.folder, check=True, capture_output=True)

    def redis(self, *options):
        port = free_port()
        self.serve(port, "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", *options)
        return f"tcp://127.0.0.1:{port}"

    def beanstalkd(self):
        port = free_port()
        self.serve(port, "beanstalkd", "-l", "127.0.0.1", "-p", port)
        return f"tcp://127.0.0.1:{port}"

    def aiosmtpd(self):
        port = free_port()
        self.serve(port, "/usr/bin/python3", "-m", "aiosmtpd", "-n", "-l", f"127.0.0.1:{port}")
        return f"tcp://127.0.0.1:{port}"

    def nginx(self, changes=None):
        """Gives the port. `changes` are replacements in the text of the server's configuration."""
        port = free_port()
        file = self.server_file("nginx.conf", {":8088": f":{port}", **(changes or {})})
        (self.folder / "files").mkdir()
        # Started by root, the workers would become a user who cannot enter the scratch folder.
        user = ["-g", "user root;"] if os.geteuid() == 0 else []
        self.serve(port, "nginx", "-e", "stderr", "-p", self.folder, "-c", file, *user)
        return port

    def supervisor(self):
        port = free_port()
        self.serve(port, "supervisord", "-n", "-c", self.server_file("supervisord.conf", {":9001": f":{port}"}))
        return f"http://127.0.0.1:{port}"

    def etcd(self):
        port = free_port()
        clients, peers = f"http://127.0.0.1:{port}", f"http://127.0.0.1:{free_port()}"
        self.serve(port, "etcd", "--data-dir", "data", "--listen-client-urls", clients,
                   "--advertise-client-urls", clients, "--listen-peer-urls", peers,
                   "--initial-advertise-peer-urls", peers, "--initial-cluster", f"default={peers}")
        return clients

    def login_site(self, password, *flags):
        port = free_port()
        self.serve(port, sys.executable, Path(__file__).with_name("login_site.py"), port, *flags,
                   env={"LOGIN_PASSWORD": password})
        return f"http://127.0.0.1:{port}"

    def server_file(self, name, changes):
        text = (ROOT / "configs" / "servers" / name).read_text()
        for old, new in changes.items():
            self.assertIn(old, text)
            text = text.replace(old, new)
        return self.write(name, text)
