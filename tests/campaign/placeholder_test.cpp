#include <catch2/catch.hpp>

#include "support/stage.hpp"

namespace misstep::simulation {
namespace {

// `edit` must name the present version, and so must a read where there is one.
struct Versioned : Stage {
  explicit Versioned(const std::string& cells, const std::string& more = {})
      : Stage(config_from("model: {vars: {version: 0}, states: {open: {edit: {do: version += 1}, " + cells +
                          R"(}}}
target: http://127.0.0.1:1
timeout: 1s
create: {send: POST /things, keep: {id: json.id}}
events:
  edit: {send: "POST /things/{{id}}/edit", headers: {If-Match: "{{version}}"}}
  "*": POST /things/{{id}}/{{event}}
)" + more)) {
    rules = [](Thing& thing, const Visit& /*visit*/) -> Task<bool> { co_return ++thing.count > 0; };
    front = [this](const Visit& visit) {
      const std::string version = header_of(visit, "If-Match");
      const bool is_old = !version.empty() && version != std::to_string(things[visit.id - 1].count);
      old_versions += is_old ? 1 : 0;
      return answer_if(is_old, {412});
    };
  }

  int old_versions = 0;
};

const std::string sure_touch = "touch: {do: version += 1}";
const std::string unsure_touch = "touch: [{}, {do: version += 1}]";

}  // namespace

TEST_CASE("a request is not sent while a variable in it may have several values") {
  const auto [cells, steps] = GENERATE(table<std::string, std::string>({
      {unsure_touch, "[touch, edit]"},
      {"touch: {do: 'version = any(0, 5)'}", "[touch, edit]"},
      {sure_touch, "[{event: touch, interrupt: abandoned}, edit]"},
      {sure_touch, "[{race: [edit, edit]}]"},
      {sure_touch, "[{race: [touch, edit], delay: 5ms}]"},
      {"within 1s: {do: version += 1}", "[edit]"},
  }));
  CAPTURE(cells, steps);
  Versioned stage(cells);
  CHECK(stage.play(steps).ending == Trace::Ending::inconclusive);
  CHECK(stage.old_versions == 0);
}

TEST_CASE("a request with a variable is sent and judged once its value is known") {
  Versioned stage(unsure_touch, "read: {version: json.count}");
  CHECK(stage.play("[edit, touch, edit]").ending == Trace::Ending::passed);
  stage.front = [](const Visit& visit) { return answer_if(visit.event == "edit", {412}); };
  CHECK(stage.play("[touch, edit]").failure.value().signature.kind == FaultKind::refused_valid);
}

TEST_CASE("a read is left out while a variable in it may have several values") {
  Versioned stage(
      unsure_touch,
      R"(observe: {send: "GET /things/{{id}}", headers: {If-Match: "{{version}}"}, read: {version: json.count}})");
  CHECK(stage.play("[edit, touch]").ending == Trace::Ending::passed);
  CHECK(stage.old_versions == 0);
}

TEST_CASE("a slow request is not judged where a timer may have changed its variable on the way") {
  Versioned stage("after 600ms: {do: version += 1}");
  stage.rules = [&](Thing& /*thing*/, const Visit& /*visit*/) -> Task<bool> {
    co_await stage.loop.sleep_for(700ms);
    co_return false;
  };
  CHECK(stage.play("[edit]").ending == Trace::Ending::inconclusive);
}

TEST_CASE("nothing is judged once a call in the air may land with an old value") {
  Versioned stage("clear: {do: version = 0}, " + sure_touch);
  CHECK(stage.play("[{event: edit, interrupt: half-sent}, touch, clear]").ending ==
        Trace::Ending::inconclusive);
}

TEST_CASE("a correct system that checks a variable gives no finding") {
  Versioned stage(unsure_touch, GENERATE(as<std::string>(), "", "read: {version: json.count}"));
  const Result result = stage.run({.most_requests = 2000});
  CHECK(findings_of(result).empty());
  CHECK(conclusion_of(result) == Conclusion::nothing_found);
}

}  // namespace misstep::simulation
