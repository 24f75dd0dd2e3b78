#include "target.hpp"

#include <sys/resource.h>

#include "console.hpp"
#include "misstep/drivers/drivers.hpp"

namespace misstep {
namespace {

std::unique_ptr<Driver> driver_for(AsioLoop& loop, const Endpoint& endpoint) {
  // Each sequence may hold several connections, and the usual soft limit is 1,024 files.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 65536));
    setrlimit(RLIMIT_NOFILE, &files);
  }
  if (endpoint.is_http()) return make_http_driver(loop.context(), endpoint);
  return endpoint.is_socket() ? make_socket_driver(loop.context(), endpoint)
                              : make_exec_driver(loop.context(), endpoint);
}

}  // namespace

Config load_config_to_run(const std::string& path, const std::string& target, bool needs_states) {
  Diagnostics diagnostics;
  Config config = load_config(path, {.target = target}, diagnostics);
  if (needs_states && config.model->states.empty()) {
    throw InputError(config.model->location, "the model has no states",
                     "write them, or let `misstep learn` draft them");
  }
  print_diagnostics(diagnostics);
  return config;
}

Target::Target(Config config)
    : config_(std::move(config)),
      driver_(driver_for(loop_, config_.endpoint)),
      commands_(make_command_driver(loop_.context(), config_.endpoint)),
      executor_(loop_, config_, {driver_.get(), commands_.get()}),
      stop_(loop_) {
  loop_.on_interrupt([this] {
    interrupted_ = true;
    stop_.request();
  });
}

}  // namespace misstep
