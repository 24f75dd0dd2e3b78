#pragma once

#include <string>

#include "misstep/report/result.hpp"

namespace misstep {

struct TerminalStyle {
  bool color = false;
  std::size_t columns = 100;
};

// The style that suits an open file: color only on a terminal, and never under NO_COLOR.
TerminalStyle style_of(int descriptor);

// The numbered steps, expected against actual, the failing request and reply, the model's line,
// and the replay command for `file`, where that is not empty. `target` is that command's --target, if any.
std::string finding_text(const Finding& finding, const std::string& file, const TerminalStyle& style,
                         const std::string& target = {});

// The same for a failed replay, which says nothing of shrinking.
std::string replay_text(const Finding& finding, const std::string& file, const TerminalStyle& style);

// The marked state table, coverage, questions, outages, notes, the verdict, and where report.html is.
std::string summary_text(const Result& result, const std::string& folder, const TerminalStyle& style);

// One line, without its line feed.
std::string progress_text(const Result& result);

}  // namespace misstep
