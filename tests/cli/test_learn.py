"""Learns the demo's shop and a real mail server, and runs what was learned."""

import unittest

from product import MISSTEP, ROOT, free_port
from servers import ServerTest

LOGIN = """\
model: {name: login, events: {correct: {}, wrong: {}, log out: {}}}
create: {send: "POST /accounts?timer=off", keep: {id: json.id}}
events: {"*": "POST /accounts/{{id}}/{{event}}"}
read: {output: json.message}
cleanup: DELETE /accounts/{{id}}
"""
MAIL = """\
model: {name: mail, events: {hello: {}, mail: {}, rcpt: {}, message: {}, reset: {}}}
frame: smtp
greeting: true
scope: connection
accepted: matches('^[23]')
events:
  hello: "EHLO example.org\\r\\n"
  mail: "MAIL FROM:<a@example.org>\\r\\n"
  rcpt: "RCPT TO:<b@example.org>\\r\\n"
  message: ["DATA\\r\\n", "Hello\\r\\n.\\r\\n"]
  reset: "RSET\\r\\n"
"""


def without_comments(text):
    return "".join(line for line in text.splitlines(keepends=True) if not line.startswith("#"))


class LearnTest(ServerTest):
    def shop(self, *flags):
        port = free_port()
        self.serve(port, MISSTEP, "demo", "--serve", "--port", port, *flags)
        return f"http://127.0.0.1:{port}"

    def learn_and_run(self, config, target):
        self.write("learn.yaml", config)
        learned = self.misstep("learn", "learn.yaml", "--target", target, "--seed", 1)
        self.assertRegex(learned.stderr, r"with \d+ requests(.|\n)*agreed with the system on \d+ further steps")
        self.write("learned.yaml", learned.stdout)
        self.write("run.yaml", "extends: learn.yaml\nmodel: learned.yaml\n")
        self.misstep("run", "run.yaml", "--target", target, "--max-requests", 1000, "--mix", "race=0,interrupt=0")
        return without_comments(learned.stdout)

    def test_the_login_lock_from_outputs_alone(self):
        self.assert_golden("learn/login.yaml", self.learn_and_run(LOGIN, self.shop()))

    def test_the_order_of_smtp_commands(self):
        self.assert_golden("learn/mail.yaml", self.learn_and_run(MAIL, self.aiosmtpd()))

    def test_states_that_the_system_shows_under_one_name(self):
        config = LOGIN.replace("read: {", """read: {state: "json.state in ['locked', 'logged in'] ? json.state : 'out'", """)
        self.assert_golden("learn/nested.yaml", self.learn_and_run(config, self.shop("--mended")))

    def test_differences_from_a_full_model(self):
        self.write("config.yaml", f"extends: {ROOT}/configs/shop-login.yaml\n{LOGIN.splitlines()[1]}\n")
        faulty = self.misstep("learn", "config.yaml", "--target", self.shop(), exits=1)
        self.assert_golden("learn/differences.txt", faulty.stdout[faulty.stdout.index("# Differences"):])
        self.assertIn("No difference", self.misstep("learn", "config.yaml", "--target", self.shop("--mended")).stderr)

    def test_a_partial_table_says_so(self):
        self.write("learn.yaml", LOGIN)
        run = self.misstep("learn", "learn.yaml", "--target", self.shop(), "--max-states", 2)
        self.assertIn("partial", run.stdout.splitlines()[0])

    def test_nothing_learned_is_no_table(self):
        self.write("learn.yaml", LOGIN)
        run = self.misstep("learn", "learn.yaml", "--target", f"http://127.0.0.1:{free_port()}", "--for", "300ms", exits=3)
        self.assertEqual(run.stdout, "")


if __name__ == "__main__":
    unittest.main()
