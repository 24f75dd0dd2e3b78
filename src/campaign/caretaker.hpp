#pragma once

#include "bookkeeper.hpp"
#include "journal.hpp"

namespace misstep {

// Looks after the target beside the sequences: removes what was left behind, and watches its gauges.
class Caretaker {
 public:
  Caretaker(Executor& executor, Bookkeeper& books, const CampaignOptions& options);
  ~Caretaker();

  // Tries once more to remove each leftover.
  Task<> sweep();
  // Until the stop.
  Task<> watch(Stop& stop);

  std::size_t leftover_count() const { return journal_.leftover_count(); }
  // Empty, unless going on would fill the target with rubbish.
  std::string why_overwhelmed() const;
  void write_notes();

 private:
  Task<> sweep_from(std::vector<Belongings>& leftovers);
  Task<> read_gauges();

  Executor& executor_;
  Bookkeeper& books_;
  const CampaignOptions& options_;
  Journal journal_;
};

}  // namespace misstep
