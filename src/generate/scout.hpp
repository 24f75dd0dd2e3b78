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

  Journey best_from(NodeId node);

 private:
  // The last edge of a way, and what the whole way comes to.
  struct Stride {
    const Edge* via = nullptr;
    std::size_t parent = 0;  // in `ways_`
    double gain = 0;
    double cost = 0;
    double appeal = 1;  // less where there is no way back
    double rank = 0;    // for being taken further

    double rate() const { return appeal * gain / cost; }
  };
  // Several may lead to one node, since what a step gains depends on the steps before.
  struct Way : Stride {
    NodeId node{};
    Recent recent;
  };

  Stride stride_after(std::size_t index, const Contexts::Outlook& outlook, const Edge& edge) const;
  Stride stride_after(std::size_t index, const Edge& edge) const;
  double prepared_by(NodeId node, const Edge& stay) const;
  void add_way(const Stride& stride);
  void add_next_strides(std::size_t index, std::vector<Stride>& strides);
  void keep_the_best(std::vector<Stride>& strides, std::size_t width);
  Journey journey_to(const Stride& end) const;
  Journey look_near(NodeId node);
  std::pair<Path, double> most_attractive(NodeId node);
  Journey look_far(NodeId node);
  Journey test_shadows(NodeId node);
  void start_at(NodeId node);

  Territory& territory_;
  const Walker& walker_;
  const Footprints& footprints_;
  const Shadows* shadows_;
  double start_cost_;
  std::vector<Way> ways_;
};

}  // namespace misstep
