#include <cstdlib>
#include <memory>
#include <numeric>

#include <curl/curl.h>
#include <fmt/core.h>
#include <rapidcheck.h>
#include <rapidcheck/state.h>

#include "misstep/core/value.hpp"

// rapidcheck_peer TABLE URL SEED
// tests a table's server with rc::state as it comes, and prints the length of the shrunk counterexample.
namespace misstep::peers {
namespace {

struct Answer {
  long status = 0;
  Value body;
};

class Client {
 public:
  explicit Client(std::string url) : url_(std::move(url)) {}

  Answer ask(const char* method, const std::string& path) {
    std::string body;
    curl_easy_setopt(handle_.get(), CURLOPT_URL, (url_ + path).c_str());
    curl_easy_setopt(handle_.get(), CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(handle_.get(), CURLOPT_NOPROXY, "*");
    curl_easy_setopt(handle_.get(), CURLOPT_WRITEFUNCTION, &Client::append);
    curl_easy_setopt(handle_.get(), CURLOPT_WRITEDATA, &body);
    if (curl_easy_perform(handle_.get()) != CURLE_OK) std::_Exit(1);  // a lost server is no counterexample
    Answer answer{.body = *parse_json(body)};
    curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &answer.status);
    return answer;
  }

 private:
  static std::size_t append(const char* bytes, std::size_t /*one*/, std::size_t size, std::string* body) {
    body->append(bytes, size);
    return size;
  }

  std::string url_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), &curl_easy_cleanup};
};

struct Place {
  const Value::List* rows;
  std::int64_t state = 0;

  // Negative where the event must be refused.
  std::int64_t after(std::size_t event) const { return *rows->at(state).if_list()->at(event).if_integer(); }
};

struct Thing {
  Client& client;
  std::string path;
  std::size_t steps = 0;
};

class Send final : public rc::state::Command<Place, Thing> {
 public:
  explicit Send(std::size_t event) : event_(event) {}

  void apply(Place& place) const override {
    if (place.after(event_) >= 0) place.state = place.after(event_);
  }

  void run(const Place& before, Thing& thing) const override {
    ++thing.steps;
    const Answer answer = thing.client.ask("POST", fmt::format("{}/e{}", thing.path, event_));
    RC_ASSERT(answer.status == (before.after(event_) >= 0 ? 200 : 409));
    const Value& shown = answer.body["state"];
    RC_ASSERT(shown.is_null() || shown == Value(fmt::format("s{}", nextState(before).state)));
  }

 private:
  std::size_t event_;
};

std::size_t counterexample_length(const Value::List& rows, Client& client) {
  std::vector<std::size_t> events(rows.front().if_list()->size());
  std::iota(events.begin(), events.end(), 0);
  const auto any_event = [&](const Place& /*place*/) {
    return rc::gen::map(rc::gen::elementOf(events),
                        [](std::size_t event) -> std::shared_ptr<const Send::CommandType> {
                          return std::make_shared<Send>(event);
                        });
  };

  std::size_t length = 0;
  rc::check([&] {
    Thing thing{client, "/things/" + to_json(client.ask("POST", "/things").body["id"])};
    try {
      rc::state::check(Place{&rows}, thing, any_event);
    } catch (const rc::detail::CaseResult&) {
      length = thing.steps;
      client.ask("DELETE", thing.path);
      throw;
    }
    client.ask("DELETE", thing.path);
  });
  return length;
}

}  // namespace
}  // namespace misstep::peers

int main(int count, char** arguments) {
  if (count != 4) {
    fmt::print(stderr, "usage: rapidcheck_peer TABLE URL SEED\n");
    return 2;
  }
  setenv("RC_PARAMS", fmt::format("seed={} max_success=1000000", arguments[3]).c_str(), 1);
  const misstep::Value table = *misstep::parse_json(arguments[1]);
  misstep::peers::Client client(arguments[2]);
  fmt::print("{}\n", misstep::peers::counterexample_length(*table.if_list(), client));
}
