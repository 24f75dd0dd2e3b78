"""What a config can say about sockets and commands, tried on Redis."""

import subprocess
import unittest

from product import ROOT, free_port
from servers import ServerTest

KEY = f"extends: {ROOT}/configs/redis-key.yaml\n"

FLAG = r"""
model: {states: {absent: {set: present}, present: {delete: absent}}}
target: tcp://127.0.0.1:6379
frame: resp
refused: body in [':0', '$-1']
names: {':0': absent, ':1': present}
events:
  set: "SET {{unique}} 1 NX\r\n"
  delete: "DEL {{unique}}\r\n"
"""


class SocketFeatures(ServerTest):
    def assert_quiet(self, config, target, requests=500):
        self.assertEqual(self.fuzz(self.write("config.yaml", config), target, "--max-requests", requests), [])
        self.assert_covered("states", "invalid")

    def test_a_unix_socket(self):
        self.redis("--unixsocket", "redis.sock")
        self.assert_quiet(KEY, f"unix://{self.folder}/redis.sock")

    def test_tls_with_a_client_certificate_and_a_password_on_every_connection(self):
        self.make_certificate()
        port = free_port()
        self.redis("--requirepass", "sesame", "--tls-port", port, "--tls-cert-file", "cert.pem",
                   "--tls-key-file", "key.pem", "--tls-ca-cert-file", "cert.pem")
        self.assert_quiet(KEY + 'tls: {ca: cert.pem, cert: cert.pem, key: key.pem}\nconnect: "AUTH sesame\\r\\n"\n',
                          f"tls://127.0.0.1:{port}", requests=1000)

    def test_hex_and_several_replies(self):
        self.assert_quiet(FLAG + r"""
create: {hex: 50494e470d0a, accepted: body == '+PONG'}
observe:
  send: "PING\r\nEXISTS {{unique}}\r\n"
  replies: 2
  read: {state: "match('^\\+PONG\\s+(:\\d)$')"}
""", self.redis())

    def test_a_second_actor_hears_pushed_messages_in_order(self):
        self.assert_quiet(r"""
model:
  vars: {sent: 0, heard: 0}
  states:
    listening:
      publish: {if: sent < 3, do: sent += 1}
      hear: {if: heard < sent, do: heard += 1, output: "{{heard}}"}
target: tcp://127.0.0.1:6379
frame: resp
mix: {race: 0, interrupt: 0}
create: {send: "SUBSCRIBE {{unique}}\r\n", via: listener}
events:
  publish:
    send: "EVAL \"return {{sent}} < 3 and redis.call('PUBLISH', KEYS[1], {{sent + 1}})\" 1 {{unique}}\r\n"
    accepted: body == ':1'
  hear:
    via: listener
    timeout: 300ms
    accepted: body != null
    read: {output: "int(match('(\\d+)$'))"}
""", self.redis(), requests=150)
        self.assert_covered("valid")

    def test_a_command_reads_the_state(self):
        target = self.redis()
        self.assert_quiet(FLAG + """
observe:
  command: [redis-cli, -h, 127.0.0.1, -p, "%s", EXISTS, "{{unique}}"]
  read: {state: "body == '1' ? ':1' : ':0'"}
""" % target.rpartition(":")[2], target, requests=60)


class Restarts(ServerTest):
    def fuzz_with_restarts(self, options, *flags, exits):
        port = free_port()
        script = self.write("restart.sh", f"""
mkdir restarting || touch overlapped
trap 'rmdir restarting' EXIT
if [ -f pid ]; then kill -9 $(cat pid); rm pid; fi
[ "$1" = stop ] && exit
until redis-cli -p {port} PING 2>&1 | grep -q refused; do sleep 0.01; done
redis-server --bind 127.0.0.1 --port {port} --save '' {options} &
echo $! | tee pid >> starts
until [ "$(redis-cli -p {port} PING)" = PONG ]; do sleep 0.01; done
""")
        self.run_script(script)
        self.addCleanup(self.run_script, script, "stop")
        config = self.write("config.yaml", FLAG + r"""
observe: {send: "EXISTS {{unique}}\r\n", accepted: matches('^:'), read: {state: body}}
busy: matches('^-LOADING')
restart: {command: [sh, restart.sh], timeout: 30s}
""")
        found = self.fuzz(config, f"tcp://127.0.0.1:{port}", *flags, exits=exits)
        self.assertFalse((self.folder / "overlapped").exists(), "two restarts ran at once")
        return found

    def run_script(self, *arguments):
        subprocess.run(["sh", *arguments], cwd=self.folder, check=True, timeout=60,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def test_a_restart_loses_what_is_only_in_memory(self):
        (steps,) = self.fuzz_with_restarts("", "--max-findings", 1, exits=1)
        # A `set` that is answered before the restart comes is enough; otherwise it takes one before it.
        self.assertIn(steps, [["restart(set)"], ["set", "restart(set)"], ["set", "restart(delete)"]])

    def test_a_restart_loses_nothing_that_is_on_disk(self):
        flags = ("--max-requests", 1500, "--rate", 1000, "--mix", "interrupt=5")  # or all is over before a third interrupt
        self.assertEqual(self.fuzz_with_restarts("--appendonly yes", *flags, exits=0), [])
        self.assertGreater(len((self.folder / "starts").read_text().split()), 1)


if __name__ == "__main__":
    unittest.main()
