#pragma once

#include <deque>

#include "support/models.hpp"
#include "support/simulation.hpp"

namespace misstep::simulation {

struct Thing {
  std::string state;
  std::int64_t count = 0;   // replies show it
  std::int64_t hidden = 0;  // they do not
  std::string note;
  bool is_deleted = false;

  // Whether it was in `from`.
  bool moves(const char* from, const char* to) {
    if (state != from) return false;
    state = to;
    return true;
  }
};

inline constexpr const char* order_model =
    "{states: {new: {pay: paid, cancel: cancelled}, paid: {ship: shipped, cancel: cancelled}, shipped: {}, "
    "cancelled: {}}}";
inline constexpr const char* observing =
    "read: {state: json.state}\nobserve: {send: 'GET /things/{{id}}', read: {state: json.state}}\n";

// A service of things, with all that is needed to run against it. Until it is told otherwise, it serves
// `order_model`.
class Stage {
 public:
  explicit Stage(Config its_config, std::uint64_t seed = 1)
      : config(std::move(its_config)),
        network(
            loop, [this](const Visit& visit) { return answer(visit); }, seed),
        executor(loop, config, {&network, nullptr}),
        began_(loop.now()) {}
  explicit Stage(const std::string& model = order_model, const std::string& more = observing)
      : Stage(config_of(model, more)) {}

  Result run(CampaignOptions options) {
    Stop stop(loop);
    return loop.run(run_campaign(executor, std::move(options), stop));
  }

  Trace play(const std::string& yaml) {
    const Steps steps = written::steps(*config.model, yaml);
    FixedSteps source(steps);
    return loop.run(executor.run(source));
  }

  Duration age() const { return loop.now() - began_; }
  std::size_t things_left() const {
    return static_cast<std::size_t>(std::ranges::count(things, false, &Thing::is_deleted));
  }
  static Response showing(const Thing& thing, int status = 200) {
    return {status, Value::Object{{"state", thing.state}, {"count", thing.count}, {"note", thing.note}}};
  }

  static Task<bool> serve_order(Thing& order, const Visit& visit) {
    if (visit.event == "cancel")
      co_return order.moves("new", "cancelled") || order.moves("paid", "cancelled");
    co_return visit.event == "pay" ? order.moves("new", "paid") : order.moves("paid", "shipped");
  }

  // Says whether the event is accepted.
  std::function<Task<bool>(Thing&, const Visit&)> rules = serve_order;
  // Sees each whole request first, and may answer it.
  std::function<std::optional<Response>(const Visit&)> front = [](const Visit& /*visit*/) {
    return std::nullopt;
  };

  Config config;
  SimulatedLoop loop;
  std::deque<Thing> things;
  Network network;
  Executor executor;

 private:
  Task<Response> answer(const Visit& visit) {
    if (!visit.whole) co_return Response{0};
    if (std::optional<Response> response = front(visit)) co_return std::move(*response);
    if (visit.id == 0) {
      things.push_back({config.model->states[config.model->starts.front()].name});
      co_return Response{201, Value::Object{{"id", things.size()}}};
    }
    Thing& thing = things.at(visit.id - 1);
    thing.is_deleted = thing.is_deleted || visit.method == "DELETE";
    if (visit.event.empty()) co_return showing(thing);
    const bool accepted = co_await rules(thing, visit);
    co_return showing(thing, accepted ? 200 : 409);
  }

  Instant began_;
};

inline std::string header_of(const Visit& visit, std::string_view name) {
  const std::string* value = find_header(visit.headers, name);
  return value != nullptr ? *value : "";
}

inline std::optional<Response> answer_if(bool condition, Response response) {
  return condition ? std::optional(std::move(response)) : std::nullopt;
}

// "accepted-invalid [pay, pay]", one for each finding.
inline std::vector<std::string> findings_of(const Result& result) {
  std::vector<std::string> lines;
  lines.reserve(result.findings.size());
  for (const Finding& finding : result.findings)
    lines.push_back(std::string(to_text(finding.kind)) + " " + to_yaml_line(finding.steps));
  return lines;
}

}  // namespace misstep::simulation
