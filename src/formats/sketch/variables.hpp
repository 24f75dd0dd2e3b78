#pragma once

#include <span>

#include "sketch.hpp"

namespace misstep {

// Tells expressions from free text. A name is a variable where an action assigns to it, and every action and
// note that mentions it is understood: a count that is also changed in words would make guards lie.
class Variables {
 public:
  // Adds the variables to `chart`. `first` holds the actions that give first values.
  Variables(std::span<const SketchArrow> arrows, const SketchArrow& first, Chart& chart,
            Diagnostics& diagnostics);

  bool is_action(const Phrase& action) const;
  // The proviso as an expression over the values before the arrow's actions, where it is one.
  std::optional<std::string> condition(const Proviso& proviso, const SketchArrow& arrow) const;

 private:
  void propose(const Phrase& action);
  bool drop_mentioned(std::string_view text);
  std::optional<Value> first_value(const Vocabulary::Name& name, const SketchArrow& first) const;

  Vocabulary names_;
  std::vector<Location> first_mentions_;  // by slot
};

}  // namespace misstep
