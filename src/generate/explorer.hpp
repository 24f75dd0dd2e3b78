#pragma once

#include "rambler.hpp"

namespace misstep {

// A sequence of plain steps, each chosen to buy the most untested behaviour. It ends when a fresh entity
// would buy more.
class Explorer final : public Walker {
 public:
  Explorer(Territory& territory, Duration time_left);

  std::optional<Step> next(const Situation& situation) override;
  bool declined(const Step& step) override;

 private:
  bool should_make_way() const;
  Path choose();

  Footprints footprints_;
  Shadows shadows_;
  std::size_t most_steps_;  // no one sequence may take up much of the run
  Itinerary ahead_;
  std::optional<Rambler> rambler_;  // where this sequence is left to luck
  std::size_t steps_ = 0;
};

}  // namespace misstep
