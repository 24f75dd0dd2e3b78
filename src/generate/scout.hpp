#pragma once

#include "walker.hpp"

namespace misstep {

// Some edges to take, and what each step of them gains on average.
struct Journey {
  Path path;
  double rate = 0;
};

// Looks for the journey that gains the most for each request, counting the travel.
class Scout {
 public:
  // `shadows` is null for an entity that is not yet made, and `start_cost` is then the price of making it.
  Scout(Territory& territory, const Walker& walker, const Footprints& footprints, const Shadows* shadows,
        double start_cost)
      : territory_(territory),
        walker_(walker),
        footprints_(footprints),
        shadows_(shadows),
        start_cost_(start_cost) {}

  // The best single step that stays at the node.
  Journey best_stay(NodeId node);
  Journey best_from(NodeId node);

 private:
  // A way of getting to a node. Several may lead to one, since what a step gains depends on the steps before.
  struct Way {
    NodeId node{};
    const Edge* via = nullptr;
    std::size_t parent = 0;
    Recent recent;
    double gain = 0;
    double cost = 0;
    double appeal = 1;  // less where there is no way back
  };

  double gain_of(const Way& way, const Edge& edge) const;
  double prepared_by(const Way& way, const Edge& stay) const;
  Way extended(std::size_t index, const Edge& edge) const;
  void consider_stays(std::size_t index);
  void consider(std::size_t index, const Edge* last, double rate);
  bool look_near(NodeId node);
  void look_far(NodeId node);
  void start_at(NodeId node);

  Territory& territory_;
  const Walker& walker_;
  const Footprints& footprints_;
  const Shadows* shadows_;
  double start_cost_;
  std::vector<Way> ways_;
  Journey best_;
};

}  // namespace misstep
