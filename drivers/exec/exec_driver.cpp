#include <memory>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "calls.hpp"
#include "child.hpp"
#include "misstep/core/diagnostic.hpp"
#include "misstep/core/text.hpp"
#include "misstep/core/value.hpp"
#include "misstep/drivers/drivers.hpp"

namespace misstep {
namespace drivers {
namespace {

// For the program to tidy up after its input has ended.
constexpr Duration time_to_exit = std::chrono::seconds(1);

std::string line_for(std::int64_t id, const Request& request) {
  Value::Object message{{"id", id},
                        {"session", static_cast<std::uint64_t>(request.channel.session)},
                        {"send", request.send},
                        {"json", parse_json(request.body).value_or(Value())}};
  if (!request.headers.empty()) {
    message.emplace_back("headers", Value::Object(request.headers.begin(), request.headers.end()));
  }
  return to_json(std::move(message)) + '\n';
}

void read_answer(const Value& answer, Reply& reply) {
  reply.status = static_cast<int>(*answer["status"].if_integer());
  if (!answer["json"].is_null()) {
    reply.body = to_json(answer["json"]);
  } else if (!answer["body"].is_null()) {
    reply.body = to_text(answer["body"]);
  }
  if (const Value::Object* headers = answer["headers"].if_object()) {
    for (const auto& [name, value] : *headers) reply.headers.emplace_back(name, to_text(value));
  }
}

class ExecDriver final : public Driver {
 public:
  ExecDriver(boost::asio::io_context& context, const Endpoint& endpoint)
      : command_(endpoint.path),
        calls_(context),
        child_(Child::start(
            context, {"/bin/sh", "-c", command_}, endpoint.folder,
            {.on_output = [this](std::string_view bytes) { on_output(bytes); },
             .on_exit = [this](int status) { give_up(fmt::format("ended with exit code {}", status)); }})) {}
  ExecDriver(const ExecDriver&) = delete;
  ExecDriver& operator=(const ExecDriver&) = delete;
  ~ExecDriver() override { child_->kill(time_to_exit); }

  void send(const Request& request, Completion done) override {
    const std::int64_t id = calls_.open(request.timeout, std::move(done));
    if (!problem_.empty()) return calls_.fail(id, Fate::unusable, problem_, child_->last_errors());
    if (child_->unwritten_bytes() > most_reply_bytes) return give_up("does not read its input");
    child_->write(line_for(id, request));
  }

 private:
  void on_output(std::string_view bytes) {
    for (auto feed = bytes.find('\n'); feed != std::string_view::npos; feed = bytes.find('\n')) {
      on_line(std::exchange(line_, {}).append(bytes.substr(0, feed)));
      if (!problem_.empty()) return;
      bytes.remove_prefix(feed + 1);
    }
    line_ += bytes;
    if (line_.size() > most_reply_bytes) {
      give_up(fmt::format("printed a line of more than {} MiB", most_reply_bytes >> 20));
    }
  }

  void on_line(std::string_view line) {
    if (trimmed(line).empty()) return;
    const Value answer = parse_json(line).value_or(Value());
    const std::int64_t* id = answer["id"].if_integer();
    if (id == nullptr || !calls_.was_opened(*id) || answer["status"].if_integer() == nullptr) {
      return give_up(fmt::format(
          "may print only JSON objects with a request's `id` and an integer `status`, and anything else "
          "belongs on standard error, but it printed '{}'",
          line.substr(0, most_quoted_bytes)));
    }
    Calls::Call* call = calls_.find(*id);
    if (call == nullptr) return;  // it has timed out
    read_answer(answer, call->reply);
    calls_.answer(*id);
  }

  void give_up(std::string_view what_it_did) {
    problem_ = fmt::format("the driver '{}' {}", command_, what_it_did);
    child_->kill();
    calls_.fail_all(Fate::unusable, problem_, child_->last_errors());
  }

  std::string command_;
  Calls calls_;
  std::shared_ptr<Child> child_;
  std::string line_;     // the start of the next one
  std::string problem_;  // once no request can succeed
};

}  // namespace
}  // namespace drivers

std::unique_ptr<Driver> make_exec_driver(boost::asio::io_context& context, const Endpoint& endpoint) {
  try {
    return std::make_unique<drivers::ExecDriver>(context, endpoint);
  } catch (const std::system_error& error) {
    throw InputError({},
                     fmt::format("cannot start the driver '{}': {}", endpoint.path, error.code().message()));
  }
}

}  // namespace misstep
