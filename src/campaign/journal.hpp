#pragma once

#include <filesystem>
#include <fstream>
#include <map>

#include "misstep/execute/executor.hpp"

namespace misstep {

// Knows what exists on the target, in memory and in a file that outlives `kill -9`. The file holds only what
// cleaning up needs, and no secret; it is rewritten whenever it has grown, so that it stays small.
class Journal final : public Ledger {
 public:
  // What an earlier run's file lists counts as left over. An empty path keeps no file.
  Journal(const Executor& executor, std::filesystem::path path);
  ~Journal() override;

  void record(const Belongings& belongings) override;
  void release(const Belongings& belongings, bool cleaned) override;

  // What could not be cleaned up, and has been tried fewer than `most_tries` times.
  std::vector<Belongings> leftovers(int most_tries) const;
  std::size_t leftover_count() const { return leftover_count_; }
  std::size_t failures_in_a_row() const { return failures_in_a_row_; }

 private:
  struct Entry {
    Belongings belongings;
    int tries = 0;
    bool lacks_a_secret =
        false;  // it comes from a file that withheld one, so it cannot be cleaned up in full
  };

  bool must_withhold(KeptId name, const Value& value) const;
  Value value_of(const Identity& identity, bool& withheld) const;
  Identity identity_of(const Value& value) const;
  std::string line_of(const Entry& entry) const;
  void read();
  void append(const std::string& line);
  void rewrite();

  const Executor& executor_;
  std::filesystem::path path_;
  std::vector<KeptId> needed_;
  std::vector<KeptId> ids_;               // those that name what is removed
  std::map<std::string, Entry> entries_;  // by the sequence's unique word
  std::ofstream file_;
  std::size_t bytes_appended_ = 0;
  std::size_t leftover_count_ = 0;
  std::size_t failures_in_a_row_ = 0;
};

}  // namespace misstep
