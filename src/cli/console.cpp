#include "console.hpp"

#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "misstep/core/text.hpp"
#include "misstep/report/terminal.hpp"

namespace misstep {
namespace {

const char* progress_eraser() {
  return isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
}

}  // namespace

void start_logging(const std::filesystem::path& folder) {
  const auto terminal = std::make_shared<spdlog::sinks::stderr_sink_st>();
  terminal->set_level(spdlog::level::info);
  terminal->set_pattern(std::string(progress_eraser()) + "%v");
  const auto logger = std::make_shared<spdlog::logger>("misstep", terminal);
  if (!folder.empty()) {
    const auto file = std::make_shared<spdlog::sinks::rotating_file_sink_st>(folder / "run.log", 1 << 20, 1);
    file->set_pattern("%Y-%m-%dT%H:%M:%S.%e%z %l %v");
    logger->sinks().push_back(file);
  }
  logger->set_level(spdlog::level::debug);
  logger->flush_on(spdlog::level::debug);
  logger->set_error_handler([](const std::string& /*full_disk*/) {});  // the report's writer says so, once
  spdlog::set_default_logger(logger);
}

void show_progress(const Result& result) {
  using namespace std::chrono_literals;
  static Instant next_line;
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (on_terminal)
    fmt::print(stderr, "{}{}", progress_eraser(),
               shortened(progress_text(result), style_of(STDERR_FILENO).columns - 2));
  if (steady_now() < next_line) return;
  next_line = steady_now() + std::clamp<Duration>(result.elapsed / 4, 5s, 5min);
  spdlog::log(on_terminal ? spdlog::level::debug : spdlog::level::info, "{}", progress_text(result));
}

void print_result(const std::string& text) {
  std::fputs(progress_eraser(), stderr);
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void print_diagnostics(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics.all()) fmt::print(stderr, "{}", to_text(diagnostic));
}

}  // namespace misstep
