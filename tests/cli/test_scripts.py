"""Runs the scripts that come with findings, against the faulty service and the mended one."""

import os
import socket
import subprocess
import sys
import unittest

import parcel_service
from parcel_service import MODEL, PASSWORD, Parcels, serve
from product import ProductTest

COMMON = """\
model: model.yaml
read: {output: json.note}
"""
HTTP = COMMON + """\
login: {send: POST /-/login, json: {password: "{{env.PARCEL_PASSWORD}}"}, keep: {token: json.token}}
headers: {Authorization: "Bearer {{token}}"}
create: {send: POST /-/new, keep: {id: json.id}}
events: {"*": {send: "POST /{{id}}/{{event}}", json: "{{args}}"}}
observe: {send: "POST /{{id}}/read", read: {state: json.state, stamps: int(text(json.stamps))}}
cleanup: POST /{{id}}/delete
"""
SOCKET = COMMON + """\
greeting: true
accepted: json.status < 300
create: {send: "new||{}\\r\\n", keep: {id: json.id}}
events: {"*": "{{event}}|{{id}}|{{args}}\\r\\n"}
observe: {send: "read|{{id}}|{}\\r\\n", read: {state: "match('\\"state\\": \\"(\\\\w+)')", stamps: json.stamps}}
cleanup: "delete|{{id}}|{}\\r\\n"
"""
EXEC = COMMON + """\
create: {send: "new|", keep: {id: json.id}}
events: {"*": {send: "{{event}}|{{id}}", json: "{{args}}"}}
setup: {command: [echo, "verb=read {{unique}}"], keep: {verb: "match('verb=(\\\\w+) .')"}}
observe: {send: "{{verb}}|{{id}}", read: {state: lower(json.state), stamps: "max(0, json['stamps'] * 4 / 2 - json.stamps)"}}
"""
TEST_CLOCK = """clock: {slack: 20ms, advance: {send: "POST /{{id}}/advance", json: {ms: "{{ms}}"}}}\n"""
SECRET = {"PARCEL_PASSWORD": PASSWORD}


class ScriptTest(ProductTest):
    model = MODEL

    def script_for(self, config, target, steps):
        self.write("model.yaml", self.model)
        self.write("config.yaml", config)
        self.write("finding.yaml", f"config: config.yaml\nsteps: {steps}\n")
        self.misstep("shrink", "finding.yaml", "--target", target, "--out", "out", env=SECRET, exits=1)
        [script] = (self.folder / "out").rglob("*.sh")
        return script

    def run_script(self, script, exits, **env):
        run = subprocess.run(["bash", script], env={**os.environ, **env}, capture_output=True, text=True, timeout=120)
        self.assertEqual(run.returncode, exits, run.stdout + run.stderr)
        return run

    def check_fault(self, fault, steps, config=HTTP, scheme="http", speed=None):
        faulty, mended = Parcels(fault), Parcels(None)
        faulty.speed = mended.speed = speed
        script = self.script_for(config, serve(self, faulty, scheme), steps)
        faulty.all.clear()
        self.run_script(script, 1, **SECRET)
        self.run_script(script, 0, TARGET=serve(self, mended, scheme), TRIES="2", **SECRET)
        self.assertEqual((mended.made, mended.all, faulty.all), (2, {}, {}))
        return script

    def test_an_accepted_invalid_event_behind_a_login(self):
        script = self.check_fault("cell", "[stamp, send, send]")
        for secret in ("s3cret", "tok-0123456789", "cookie-0123"):
            self.assertNotIn(secret, script.read_text())
        self.assertIn("PARCEL_PASSWORD", self.run_script(script, 2).stderr)
        self.run_script(script, 2, PARCEL_PASSWORD="wrong")

    def test_a_target_that_is_gone_is_no_verdict(self):
        parcels = Parcels("error")
        script = self.script_for(HTTP, serve(self, parcels, "http"), "[send]")
        self.run_script(script, 1, **SECRET)
        with socket.socket() as unanswered:
            unanswered.bind(("127.0.0.1", 0))
            self.run_script(script, 2, TARGET=f"http://127.0.0.1:{unanswered.getsockname()[1]}", **SECRET)

    def test_text_with_shell_syntax_arrives_as_it_is(self):
        self.check_fault("output", "[stamp]")

    def test_forms_and_a_kept_location(self):
        config = HTTP.replace("json: ", "form: ").replace("/{{id}}", "{{id}}").replace("json.id", "header.Location")
        self.check_fault("output", "[stamp]", config)

    def test_a_race(self):
        self.check_fault("race", "[{race: [stamp, stamp]}]")

    def test_a_half_sent_request(self):
        self.check_fault("half", "[{event: stamp, interrupt: half-sent}]")

    def test_a_test_clock(self):
        self.check_fault("early", "[stamp, {wait: 9m}]", HTTP + TEST_CLOCK)

    def test_a_wait_in_real_time(self):
        self.check_fault("late", "[stamp, {wait: 15m}]", HTTP + "clock: {speed: 2000, slack: 50ms}\n", speed=2000)

    def test_a_socket(self):
        self.check_fault("cell", "[stamp, send, send]", SOCKET, "tcp")

    def test_a_race_on_a_socket(self):
        self.check_fault("race", "[{race: [stamp, stamp]}]", SOCKET, "tcp")

    def test_a_race_on_sockets_that_must_first_be_opened(self):
        config = SOCKET + 'connect: ["ping||{}\\r\\n", "ping||{}\\r\\n"]\n'
        self.check_fault("race", "[{race: [stamp, stamp]}]", config, "tcp")

    def test_a_lost_update_behind_a_version_that_a_rival_may_outdate(self):
        self.model = "{vars: {stamps: 0}, states: {open: {add: {do: stamps += 1}}}}"
        config = """model: model.yaml
create: {send: "new||{}\\r\\n", keep: {id: json.id, seen: "0"}}
events: {add: {send: "add|{{id}}|{{seen}}\\r\\n", keep: {seen: json.stamps}, read: {stamps: json.stamps}}}
greeting: true
accepted: json.status < 300
cleanup: "delete|{{id}}|{}\\r\\n"
"""
        self.check_fault("race", "[{race: [add, add]}]", config, "tcp")

    def test_each_call_of_a_race_sends_the_ticket_that_it_has_fetched(self):
        self.model = "{vars: {stamps: 0}, states: {open: {add: {do: stamps += 1}}}}"
        config = """model: model.yaml
create: {send: "new||{}\\r\\n", keep: {id: json.id}}
events:
  add:
    - {send: "ping||{}\\r\\n", keep: {ticket: json.ticket}}
    - {send: "redeem|{{id}}|{{ticket}}\\r\\n", read: {stamps: json.stamps}}
greeting: true
accepted: json.status < 300
error: json.status == 500
cleanup: "delete|{{id}}|{}\\r\\n"
"""
        self.check_fault("race", "[{race: [add, add]}]", config, "tcp")

    def test_a_timer_of_no_length_is_not_late_before_the_clock_moves(self):
        self.model = MODEL.replace("after 10m: lapsed", '"after {{pause}}m": lapsed').replace("vars: {", "vars: {pause: 0, ")
        self.check_fault("output", "[stamp]", HTTP + TEST_CLOCK)

    def test_an_echoed_token_is_not_printed(self):
        script = self.script_for(HTTP, serve(self, Parcels("echo"), "http"), "[stamp]")
        self.assertRegex(self.run_script(script, 1, **SECRET).stdout, r'Step 1 gave .*"output":"for \*\*\* and \*\*\*"')

    def test_an_exec_driver(self):
        driver = f"exec:{sys.executable} -B {parcel_service.__file__}"
        script = self.script_for(EXEC, f"{driver} cell", "[stamp, send, send]")
        self.run_script(script, 1)
        self.run_script(script, 0, TARGET=f"{driver} mended")


if __name__ == "__main__":
    unittest.main()
