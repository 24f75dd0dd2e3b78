#pragma once

#include <memory>
#include <string>

#include "misstep/execute/asio_loop.hpp"
#include "misstep/execute/executor.hpp"

namespace misstep {

// Loads a config, and prints its warnings. Throws InputError, also where states are needed and missing.
Config load_config_to_run(const std::string& path, const std::string& target, bool needs_states = true);

// A config joined to its live system. This is the only place that names concrete drivers.
class Target {
 public:
  explicit Target(Config config);

  Executor& executor() { return executor_; }
  const Config& config() const { return config_; }
  // Requested by SIGINT, SIGTERM and SIGHUP too.
  Stop& stop() { return stop_; }
  bool was_interrupted() const { return interrupted_; }

  template <typename Result>
  Result run(Task<Result> task) {
    return loop_.run(std::move(task));
  }

 private:
  Config config_;
  AsioLoop loop_;
  std::unique_ptr<Driver> driver_;
  std::unique_ptr<Driver> commands_;
  Executor executor_;
  Stop stop_;
  bool interrupted_ = false;
};

}  // namespace misstep
