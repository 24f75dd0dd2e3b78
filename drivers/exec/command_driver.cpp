#include <memory>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "../common/problems.hpp"
#include "calls.hpp"
#include "child.hpp"
#include "misstep/drivers/drivers.hpp"

namespace misstep {
namespace drivers {
namespace {

class CommandDriver final : public Driver {
 public:
  CommandDriver(boost::asio::io_context& context, std::string folder)
      : context_(context), folder_(std::move(folder)), calls_(context) {}

  void send(const Request& request, Completion done) override {
    const std::int64_t id = calls_.open(request.timeout, std::move(done));
    try {
      auto& child = calls_.find(id)->child;
      child = Child::start(context_, request.command, folder_,
                           {.on_output = [this, id](std::string_view bytes) { on_output(id, bytes); },
                            .on_exit = [this, id](int status) { on_exit(id, status); }});
      child->close_input();
    } catch (const std::system_error& error) {
      const bool may_pass = error.code() == std::errc::resource_unavailable_try_again;
      calls_.fail(id, may_pass ? Fate::not_sent : Fate::unusable,
                  fmt::format("cannot run '{}': {}", request.command.front(), error.code().message()));
    }
  }

 private:
  void on_output(std::int64_t id, std::string_view bytes) {
    std::string& body = calls_.find(id)->reply.body;
    if (body.size() + bytes.size() > most_reply_bytes)
      return calls_.fail(id, Fate::malformed, too_large_problem());
    body += bytes;
  }

  void on_exit(std::int64_t id, int status) {
    Calls::Call& call = *calls_.find(id);
    call.reply.status = status;
    if (call.reply.body.ends_with('\n')) call.reply.body.pop_back();
    call.reply.headers = call.child->last_errors();
    calls_.answer(id);
  }

  boost::asio::io_context& context_;
  std::string folder_;
  Calls calls_;
};

}  // namespace
}  // namespace drivers

std::unique_ptr<Driver> make_command_driver(boost::asio::io_context& context, const Endpoint& endpoint) {
  return std::make_unique<drivers::CommandDriver>(context, endpoint.folder);
}

}  // namespace misstep
