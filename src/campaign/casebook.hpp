#pragma once

#include <filesystem>
#include <list>

#include "replayer.hpp"

namespace misstep {

// One cause, and all that is known of it.
struct Case {
  Trial trial;  // its steps and signature; a gauge's has none
  std::optional<Cause> cause;
  std::optional<Finding> finding;  // none for a known one that has not been seen in this run
  bool known = false;
  bool closed = false;  // shrinking is over
  bool saved = false;
  std::vector<Signature> special_aliases;  // how it shows in a race, an interrupt or a wait
  std::vector<Signature> aliases;          // other cells in which it shows
};

// Groups failures by cause, and keeps each case's files on disk.
class Casebook {
 public:
  Casebook(const Config& config, std::filesystem::path folder);

  std::list<Case>& cases() { return cases_; }
  // The case that a failure belongs to.
  Case* match(const Trial& trial, bool closed_only = false);
  // A case whose lead-up also leads up to this shrunk failure: one cause that shows in several cells.
  Case* match_lead_up(const Conviction& conviction);

  // A case whose events, in order, are among this shrunk failure's and end it: one cause that shows in
  // several states.
  Case* match_events(const Conviction& conviction);

  Case& open(Trial trial);
  // Gives it an id of its own and its script, and writes it.
  void file(Case& filed, Finding finding);
  void count_again(Case& seen, std::uint64_t times = 1);
  void drop(Case& dropped);

  // Writes what could not be written before. Throws std::system_error.
  void save(bool counts_too);
  std::vector<Finding> findings() const;  // those that are shrunk come first
  std::size_t closed_count() const;       // of those that are not known

 private:
  void remove_files(const Case& removed) const;

  const Config& config_;
  bool delayed_;
  std::filesystem::path folder_;
  std::list<Case> cases_;
};

}  // namespace misstep
