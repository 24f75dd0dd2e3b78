#pragma once

#include <filesystem>
#include <string>

#include "misstep/report/result.hpp"

// Results to write reports from, and the means to check what is written.
namespace misstep::samples {

// Markup, Markdown, terminal escapes and stray bytes, as a target might send them.
extern const std::string hostile_text;

StepEvidence call(const std::string& event, const std::string& from, const std::string& to);
Finding plain_finding();
Finding race_finding();
Finding timer_finding();
Finding hostile_finding();

Result order_result();
// Each state leads to the next by the first event. Every tenth of the first `10 * findings` states has a
// finding.
Result chain_result(std::size_t states, std::size_t events, std::size_t findings);

std::string text_of_file(const std::filesystem::path& path);

// Compares with tests/golden/report/NAME. UPDATE_GOLDEN=1 rewrites that file.
void check_golden(const std::string& name, const std::string& text);

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace misstep::samples
