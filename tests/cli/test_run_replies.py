"""Mistakes in a config that only a reply can show, and replies that no service should give."""

import unittest

from ticket_service import TicketTest

OBSERVE = "observe:\n  send: GET /tickets/{{id}}/nowhere/at/all\n  read: {state: json.state}\ncleanup:"


class MistakesAtTheFirstReply(TicketTest):
    def assert_mistake(self, changes, line, *said):
        """The run blames the config's line and not the service."""
        self.configure(changes)
        run = self.fuzz("--max-requests", 300, exits=2)
        self.assertRegex(run.stderr, rf"misstep\.yaml:{line}:\d+: error: ")
        for text in said:
            self.assertIn(text, run.stderr)
        self.assertEqual(list(self.folder.glob("out/findings/*")), [])

    def test_a_login_that_is_refused(self):
        self.assert_mistake({"{{env.TICKET_PASSWORD}}": "guess"}, 11, "login", "401")

    def test_a_create_with_the_wrong_path(self):
        self.assert_mistake({"POST /tickets\n": "POST /issues\n"}, 16, "create", "/issues", "404")

    def test_a_keep_of_a_field_that_is_not_there(self):
        self.assert_mistake({"json.id": "json.key"}, 17, "json.key", '{"id": 1}')

    def test_a_read_of_a_field_that_is_not_there(self):
        self.assert_mistake({"json.state": "json.status"}, 20, "json.status")
        self.assertEqual(self.service.tickets, {})

    def test_an_observe_with_the_wrong_path(self):
        self.assert_mistake({"cleanup:": OBSERVE}, "2[123]", "observe", "404")
        self.assertEqual(self.service.tickets, {})

    def test_an_observe_that_only_ever_gives_errors(self):
        # The service has no HEAD, and answers it with 501.
        self.assert_mistake({"cleanup:": OBSERVE.replace("GET", "HEAD")}, "2[123]", "observe", "501")


class OddReplies(TicketTest):
    def answer_once_resolved(self, answer):
        self.service.on_event = lambda handler, status, body: (
            answer(handler) if (status, body["state"]) == (200, "resolved") else handler.reply(status, body))

    def only_finding(self):
        self.printed = self.fuzz("--cover", "valid", exits=1).stdout
        (finding,) = self.report()["findings"]
        self.assertEqual(finding["steps"], ["assign", "resolve"])
        self.assertEqual(self.service.tickets, {})
        return finding

    def test_a_huge_reply_is_judged_and_its_evidence_is_cut(self):
        self.answer_once_resolved(lambda handler: handler.reply(500, b"x" * 2_000_000))
        self.assertEqual(self.only_finding()["kind"], "error")
        self.assertLess(len(self.printed), 10_000)
        self.assertLess(sum(path.stat().st_size for path in self.folder.glob("out/**/*")), 500_000)

    def test_an_endless_reply_is_cut_off(self):
        def pour(handler):
            handler.send_response(200)
            handler.end_headers()
            for _ in range(1000):
                handler.wfile.write(b" " * (1 << 20))

        self.answer_once_resolved(pour)
        self.only_finding()
        self.assertIn("16 MiB", self.printed)

    def test_a_reply_that_is_not_json_is_shown_as_text(self):
        self.answer_once_resolved(lambda handler: handler.reply(200, b"<script>oops</script>\x1b[2J\xff"))
        self.only_finding()
        self.assertIn(r"<script>oops</script>\x1b[2J", self.printed)
        self.assertNotIn("<script>oops", (self.folder / "out/report.html").read_text())


if __name__ == "__main__":
    unittest.main()
