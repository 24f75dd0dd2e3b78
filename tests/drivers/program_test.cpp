// The two drivers that run programs.
#include <csignal>

#include <catch2/catch.hpp>

#include "misstep/core/text.hpp"
#include "targets.hpp"

namespace misstep::testing {
namespace {

Reply run_command(std::vector<std::string> command, const std::string& folder = {}) {
  Bench bench;
  bench.driver = make_command_driver(bench.context, {.folder = folder});
  return bench.reply_to(bench.send({.timeout = patience, .command = std::move(command)}));
}

}  // namespace

TEST_CASE("a command's status is its exit code, and its body its output") {
  const Reply reply = run_command({"sh", "-c", "pwd; echo \"$0\" >&2; exit 3", "a; b"}, "/usr");
  CHECK(reply.status == 3);
  CHECK(reply.body == "/usr");
  CHECK(reply.headers == Headers{{"stderr", "a; b\n"}});
  CHECK(run_command({"sh", "-c", "kill -9 $$"}).status == 137);
  CHECK(run_command({"cat"}).fate == Fate::answered);
}

TEST_CASE("a program can open its input by name") {
  CHECK(run_command({"cat", "/dev/stdin"}).status == 0);
  Bench bench;
  bench.driver = make_exec_driver(bench.context, {.path = R"(sed -u 's/"session"/"status"/' /dev/stdin)"});
  CHECK(bench.reply_to(bench.send(Exec::ask("hello"))).fate == Fate::answered);
}

TEST_CASE("a command that cannot start is named") {
  const Reply reply = run_command({"/nowhere/program"});
  CHECK(reply.fate == Fate::unusable);
  CHECK_THAT(reply.problem, Catch::Contains("/nowhere/program") && Catch::Contains("No such file"));
}

TEST_CASE("a command inherits none of our sockets") {
  CHECK_THAT(run_command({"sh", "-c", "ls /proc/$$/fd; true"}).body, Catch::Equals("0\n1\n2"));
}

TEST_CASE("a command's exit ends its request, and the daemon that it leaves lives on") {
  const Reply reply = run_command({"sh", "-c", "sleep 100 & echo $!"});
  REQUIRE(reply.fate == Fate::answered);
  CHECK(kill(static_cast<pid_t>(parse_integer(reply.body).value()), SIGKILL) == 0);
}

TEST_CASE("a timeout kills a command and what it started") {
  Command target;
  Request request = target.ask("");
  request.command[2] = "exec 3<>/dev/tcp/127.0.0.1/$0; sleep 100 & wait";
  request.timeout = std::chrono::seconds(1);
  const Call& call = target.send(request);
  target.accept().read_to_end();
  CHECK(target.reply_to(call).fate == Fate::timed_out);
}

TEST_CASE("an exec driver reads and answers one JSON object a line") {
  Exec target;
  const Call& call = target.send(
      {.channel = {SessionId{4}}, .timeout = patience, .body = R"({"a":"x\ny"})", .send = "pay 7"});
  CHECK(target.program->read_through("\n") == R"({"id":1,"session":4,"send":"pay 7","json":{"a":"x\ny"}})"
                                              "\n");
  target.program->write(
      "\n"
      R"({"id": 1, "status": 409, "json": {"b": [1]}, "headers": {"Retry-After": 2}})"
      "\n");
  CHECK(target.reply_to(call).status == 409);
  CHECK(call.reply->body == R"({"b":[1]})");
  CHECK(call.reply->headers == Headers{{"Retry-After", "2"}});
}

TEST_CASE("an exec driver that dies or prints rubbish fails every request, and says why") {
  const auto [program, problem] = GENERATE(table<std::string, std::string>({
      {"read line; echo out of luck >&2; exit 7", "exit code 7"},
      {"/nowhere/driver", "exit code 127"},
      {"echo starting up; exec cat", "printed 'starting up'"},
      {R"(echo '{"id": 99, "status": 200}'; exec cat)", "a request's `id`"},
      {"exec cat", "an integer `status`"},
  }));
  Bench bench;
  bench.driver = make_exec_driver(bench.context, {.path = program});
  for (int round = 0; round < 2; ++round) {
    const Reply& reply = bench.reply_to(bench.send(Exec::ask("hello")));
    CHECK(reply.fate == Fate::unusable);
    CHECK_THAT(reply.problem, Catch::Contains(problem));
    if (problem == "exit code 7") CHECK(reply.headers == Headers{{"stderr", "out of luck\n"}});
  }
}

}  // namespace misstep::testing
