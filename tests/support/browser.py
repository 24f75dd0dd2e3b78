"""Headless Chromium, driven through chromedriver's HTTP interface."""

import json
import os
import shutil
import subprocess
import time
import urllib.error
import urllib.request

from product import free_port

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage"]


class Browser:
    def __init__(self):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.driver = subprocess.Popen(["chromedriver", f"--port={port}", "--silent"])
        try:
            self.wait_for_driver()
            options = {"binary": shutil.which("chromium"), "args": FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)}
            wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "WARNING"}}
            self.url += "/session/" + self.call("/session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        except BaseException:
            self.driver.kill()
            raise

    def wait_for_driver(self):
        for _ in range(600):
            try:
                return self.call("/status")
            except urllib.error.URLError:
                time.sleep(0.1)
        raise TimeoutError("chromedriver did not start")

    def call(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        with self.opener.open(urllib.request.Request(self.url + path, data, method=method), timeout=120) as reply:
            return json.load(reply)["value"]

    def close(self):
        try:
            self.call("", method="DELETE")
        finally:
            self.driver.terminate()
            self.driver.wait()

    def open(self, path, scheme="light", width=1200):
        self.emulate("setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.emulate("setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)
        self.call("/url", {"url": "about:blank"})
        self.call("/url", {"url": path.as_uri()})

    def emulate(self, command, **parameters):
        self.call("/goog/cdp/execute", {"cmd": f"Emulation.{command}", "params": parameters})

    def evaluate(self, expression):
        return self.call("/execute/sync", {"script": f"return {expression}", "args": []})

    def count(self, selector):
        return self.evaluate(f"document.querySelectorAll({json.dumps(selector)}).length")

    def element(self, selector):
        """The path of the first match, waiting for there to be one."""
        self.call("/timeouts", {"implicit": 30_000})
        (name,) = self.call("/element", {"using": "css selector", "value": selector}).values()
        return f"/element/{name}"

    def text(self, selector):
        return self.call(self.element(selector) + "/text")

    def click(self, selector):
        self.call(self.element(selector) + "/click", {})

    def type(self, selector, text):
        self.call(self.element(selector) + "/value", {"text": text})

    def complaints(self):
        """Script errors and refused loads since the last call."""
        return [entry["message"] for entry in self.call("/se/log", {"type": "browser"})]
