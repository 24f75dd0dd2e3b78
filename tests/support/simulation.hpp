#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <random>

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "misstep/campaign/campaign.hpp"
#include "misstep/core/files.hpp"
#include "misstep/core/text.hpp"

// A whole run against a service in the same process, on simulated time.
namespace misstep::simulation {

using namespace std::chrono_literals;

// POST /things, POST /things/ID/EVENT, GET /things/ID and DELETE /things/ID, as the service sees them.
struct Visit {
  std::string method;
  std::size_t id = 0;  // 0 in a create
  std::string event;
  Value arguments;
  bool whole = true;  // false: only the headers came
  bool client_left = false;
  Headers headers;
};

struct Response {
  int status = 200;  // 0 drops the connection
  Value body;
  Headers headers;
};

using Service = std::function<Task<Response>(const Visit&)>;

class Network final : public Driver {
 public:
  Network(Loop& loop, Service service, std::uint64_t seed)
      : loop_(loop), service_(std::move(service)), random_(seed) {}

  void send(const Request& request, Completion done) override { start(request, nullptr, std::move(done)); }
  void send_broken(const Request& request, const Break& how, Completion done) override {
    start(request, &how, std::move(done));
  }

  Duration most_delay = 1ms;  // each way
  std::function<bool()> is_listening = [] { return true; };

 private:
  struct Trip {
    Visit visit;
    Instant sent;
    Completion done;
  };

  void finish(Trip& trip, Reply reply) {
    reply.sent = trip.sent;
    reply.received = loop_.now();
    trip.visit.client_left = true;
    if (trip.done) std::exchange(trip.done, nullptr)(std::move(reply));
  }

  void start(const Request& request, const Break* how, Completion done) {
    const std::vector<std::string_view> parts = split(request.url, '/');
    const auto trip = std::make_shared<Trip>(
        Trip{{.method = request.method, .headers = request.headers}, loop_.now(), std::move(done)});
    if (!is_listening()) return finish(*trip, {.fate = Fate::not_sent, .problem = "connection refused"});
    if (parts.size() > 4) trip->visit.id = static_cast<std::size_t>(parse_integer(parts[4]).value_or(0));
    if (parts.size() > 5) trip->visit.event = parts[5];
    trip->visit.whole = how == nullptr || how->kind != Break::Kind::half_sent;
    if (trip->visit.whole && !request.body.empty()) trip->visit.arguments = *parse_json(request.body);

    const Duration stall = how != nullptr && how->kind == Break::Kind::stalled ? how->delay : 0s;
    const bool leaves = how != nullptr && how->kind != Break::Kind::stalled;
    const Loop::Alarm giving_up =
        loop_.set_alarm(loop_.now() + (leaves ? how->delay : stall + request.timeout), [this, trip, leaves] {
          finish(*trip, {.fate = leaves ? Fate::broken_off : Fate::timed_out, .problem = "no reply"});
        });
    trips_.remove_if([](const Task<>& task) { return task.done(); });
    trips_.emplace_back(travel(trip, stall, giving_up)).start();
  }

  Task<> travel(std::shared_ptr<Trip> trip, Duration stall, Loop::Alarm giving_up) {
    co_await loop_.sleep_for(stall + delay());
    const Response response = co_await service_(trip->visit);
    co_await loop_.sleep_for(delay());
    loop_.cancel(giving_up);
    finish(*trip, {response.status == 0 ? Fate::closed : Fate::answered, response.status, response.headers,
                   to_json(response.body)});
  }

  Duration delay() { return 10us + Duration(random_() % static_cast<std::uint64_t>(most_delay.count())); }

  Loop& loop_;
  Service service_;
  std::mt19937_64 random_;
  std::list<Task<>> trips_;
};

inline constexpr const char* usual_binding = R"(
target: http://127.0.0.1:1
timeout: 1s
create: {send: POST /things, keep: {id: json.id}}
events: {"*": {send: "POST /things/{{id}}/{{event}}", json: "{{args}}"}}
cleanup: DELETE /things/{{id}}
)";

inline Config config_from(const std::string& text) {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("misstep-simulation-" + std::to_string(getpid()) + ".yaml");
  replace_file(path, text);
  Diagnostics diagnostics;
  Config config = load_config(path, {}, diagnostics);
  std::filesystem::remove(path);
  spdlog::set_level(spdlog::level::off);
  return config;
}

// `model` is YAML on one line or in flow style; `more` holds further keys of the config.
inline Config config_of(const std::string& model, const std::string& more) {
  return config_from("model: " + model + usual_binding + more);
}

inline Result run(Loop& loop, const Config& config, Network& network, CampaignOptions options) {
  Executor executor(loop, config, {&network, nullptr});
  Stop stop(loop);
  return loop.run(run_campaign(executor, std::move(options), stop));
}

}  // namespace misstep::simulation
