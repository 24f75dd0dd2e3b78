#pragma once

#include <span>
#include <vector>

#include "hierarchy.hpp"
#include "rules.hpp"

namespace misstep {

// Alternatives that apply in a standing, and the active place that has them.
struct Handler {
  PlaceId owner{};
  const std::vector<Alternative>* alternatives = nullptr;
};

// One way in which an event or a timer can go: an alternative of each region that handles it, and of each
// `when done` that follows.
struct Way {
  Transition transition;  // without its states and timers
  Move move;
  std::vector<PlaceId> restarters;  // owners of the alternatives that say `restart: true`
  Handler then;
  Handler interrupted;
  bool taken = false;  // some alternative is part of it
};

class Ways {
 public:
  Ways(const Chart& chart, const Hierarchy& hierarchy, Rules& rules)
      : chart_(chart), hierarchy_(hierarchy), rules_(rules) {}

  // `handlers` lie in parallel regions, where there are several.
  std::vector<Way> from(const Standing& standing, std::span<const Handler> handlers,
                        std::optional<EventId> event);

 private:
  void branch(const Way& way, const Handler& handler, const std::vector<Transition>& rules,
              std::vector<Way>& ways) const;
  void complete(Way way, std::vector<PlaceId> completed, std::vector<Way>& ways);

  const Chart& chart_;
  const Hierarchy& hierarchy_;
  Rules& rules_;
};

}  // namespace misstep
