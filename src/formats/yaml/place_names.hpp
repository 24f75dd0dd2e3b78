#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "misstep/formats/chart.hpp"

namespace misstep {

// What a state's name means in a YAML model, where substates of different states may share one.
class PlaceNames {
 public:
  explicit PlaceNames(const Chart& chart);

  // The places that `name`, or a path such as "outer.inner", may mean in a cell of `from`: the nearest ones.
  std::vector<PlaceId> find(const std::string& name, PlaceId from) const;
  // Every state's name, for suggestions.
  std::vector<std::string> all() const { return chart_.state_names(); }

 private:
  std::size_t nearness(PlaceId from, PlaceId to) const;

  const Chart& chart_;
  std::unordered_map<std::string, std::vector<PlaceId>> by_name_, by_path_;
};

}  // namespace misstep
