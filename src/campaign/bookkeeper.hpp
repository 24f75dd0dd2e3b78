#pragma once

#include "casebook.hpp"
#include "charts.hpp"
#include "coverage.hpp"
#include "misstep/campaign/campaign.hpp"

namespace misstep {

// Owns the run's result, and keeps it and its files up to date.
class Bookkeeper {
 public:
  Bookkeeper(const Executor& executor, CampaignOptions& options);

  Result& result() { return result_; }
  Coverage& coverage() { return coverage_; }
  Charts& charts() { return charts_; }
  Casebook& casebook() { return casebook_; }
  const Casebook& casebook() const { return casebook_; }
  Duration running_for() const { return executor_.loop().now() - began_; }
  std::uint64_t steps_of_this_run() const { return result_.steps - before_.steps; }

  void note(std::string sentence);
  // Writes report.json. A full disk is outlived: what is found stays in memory, and the next write tries
  // again.
  void publish();
  // Also writes the other reports.
  void publish_finally();

 private:
  void refresh(bool is_last);
  void write(bool is_last);

  const Executor& executor_;
  std::filesystem::path folder_;
  Result result_;
  // What a resumed run had counted.
  struct {
    Duration elapsed{};
    std::uint64_t requests = 0;
    std::uint64_t lost_replies = 0;
    std::uint64_t steps = 0;
    std::size_t outages = 0;
  } before_;
  Coverage coverage_;
  Charts charts_;
  Casebook casebook_;
  Instant began_;
  bool writing_fails_ = false;
};

}  // namespace misstep
