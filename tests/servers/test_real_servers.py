"""The shipped models and configs against the servers that they describe, with every kind of step on."""

import unittest

from servers import ServerTest


class RealServers(ServerTest):
    def test_redis_keys_agree_with_the_model(self):
        self.assertEqual(self.fuzz("configs/redis-key.yaml", self.redis(), "--max-requests", 3000), [])
        self.assert_covered("states", "invalid")

    def test_redis_stays_subscribed_after_a_transaction(self):
        found = self.fuzz("configs/redis-connection.yaml", self.redis(), "--max-findings", 1, exits=1)
        self.assertEqual(found, [["multi", "subscribe", "exec"]])

    def test_aiosmtpd_gives_up_at_the_fifth_unknown_command(self):
        found = self.fuzz("configs/smtp-session.yaml", self.aiosmtpd(), "--max-findings", 1, exits=1)
        self.assertEqual(found, [["unknown command"] * 5])

    def test_nginx_destroys_a_collection_and_fails_without_a_parent(self):
        target = f"http://127.0.0.1:{self.nginx()}"
        found = self.fuzz("configs/webdav-resource.yaml", target, "--max-requests", 3000, exits=1)
        self.assertIn(["make collection", "move collection onto itself"], found)
        self.assertIn(["put member"], found)

    def test_supervisor_says_that_it_starts_a_stopping_process(self):
        found = self.fuzz("configs/supervisor-process.yaml", self.supervisor(), "--max-findings", 1, exits=1)
        self.assertEqual(found, [["start", "stop", "start"]])

    def test_beanstalkd_agrees_with_the_model_but_for_its_timers(self):
        flags = ["--max-requests", 2000, "--mix", "wait=0"]
        self.assertEqual(self.fuzz("configs/beanstalkd-job.yaml", self.beanstalkd(), *flags), [])
        self.assert_covered("invalid")

    def test_etcd_leases_agree_with_the_model(self):
        self.assertEqual(self.fuzz("configs/etcd-lease.yaml", self.etcd(), "--max-requests", 1000), [])
        self.assert_covered("states", "invalid")

    def test_etcd_keys_agree_with_the_model(self):
        self.assertEqual(self.fuzz("configs/etcd-key.yaml", self.etcd(), "--max-requests", 1000), [])
        self.assert_covered("states", "valid", "invalid")


class LoginForm(ServerTest):
    PASSWORD = "pass word&=1"

    def fuzz_site(self, *faults, exits):
        return self.fuzz("configs/login-form.yaml", self.login_site(self.PASSWORD, *faults), "--max-requests", 1000,
                         exits=exits, env={"LOGIN_PASSWORD": self.PASSWORD})

    def test_a_correct_site_is_quiet(self):
        self.assertEqual(self.fuzz_site(exits=0), [])
        self.assert_covered("states", "valid", "invalid")

    def test_a_form_that_needs_no_token_is_found(self):
        self.assertIn(["log out without the token"], self.fuzz_site("--faulty", exits=1))


if __name__ == "__main__":
    unittest.main()
