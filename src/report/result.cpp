#include "misstep/report/result.hpp"

#include <algorithm>

namespace misstep {

std::string finding_file_name(const Finding& finding) {
  return "findings/" + finding.id + ".yaml";
}

std::size_t covered_count(const CoverageSet& set) {
  return static_cast<std::size_t>(std::count(set.covered.begin(), set.covered.end(), true));
}

std::string replay_target(const Result& result) {
  return result.target_given ? result.target : "";
}

Conclusion conclusion_of(const Result& result) {
  if (!std::ranges::all_of(result.findings, &Finding::known)) return Conclusion::findings;
  return result.trouble.empty() ? Conclusion::nothing_found : Conclusion::too_little_judged;
}

}  // namespace misstep
