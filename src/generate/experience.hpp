#pragma once

#include <algorithm>
#include <vector>

#include "footprints.hpp"
#include "layout.hpp"
#include "misstep/generate/search.hpp"

namespace misstep {

// All that the sequences so far have ruled out, and so what a step is still worth.
class Experience {
 public:
  Experience(const Model& model, const Layout& layout, const Abilities& abilities, std::uint64_t seed);

  // The share of all faults that taking `edge` from `from` would be the first to expose, or prepares for.
  double gain(const Configuration& from, const Edge& edge, const Footprints& footprints,
              const Recent& recent) const;
  // The part of that which comes of following `previous` at once.
  double gain_right_after(ItemId previous, ItemId item) const;
  // Done as the step is sent, so that sequences side by side do not all go for the same thing.
  void record(const Configuration& from, const Edge& edge, Footprints& footprints);
  // With these very arguments.
  bool is_tried(const Edge& edge) const;
  void record_covered(ItemId item);

  // What is worth a journey to a place, whatever the sequence has done before: untried cells and repeats.
  struct Attraction {
    double gain = 0;
    double steps = 1;

    double rate(double travel) const { return gain / (steps + travel); }
  };
  // Guards aside, so no less than at any of the state's nodes.
  const Attraction& attraction_of(StateId state);
  Attraction attraction_of(std::span<const ItemId> items) const;

  // All has been tried, so all is worth trying again, by other ways.
  void start_over(std::uint64_t seed);
  // How many steps in one sequence the counts being tried call for. Each step is kept until its sequence
  // ends.
  std::size_t longest_useful_sequence() const {
    return std::min<std::size_t>(400 + 24 * highest_level_, 3000) + model_.states.size();
  }

 private:
  // Progress toward doing something n times, for n = 5, 10, 20 and so on.
  struct Ladder {
    std::uint16_t target = 0;
    bool guarded = false;
    std::uint32_t setbacks = 0;
    std::uint32_t best = 0;
    float worth = 0;  // of reaching the target

    double gain(std::uint32_t done) const;
    void record(std::uint32_t done);
  };

  struct Known {
    float cell_worth = 0;
    float pair_worth = 0;  // of each new earlier cause before this item
    float open_pairs = 0;  // the worth of the pairs in which it is still to be the earlier one
    float emphasis = 1;
    std::uint32_t attempts = 0;
    std::uint16_t fruitless = 0;  // sequences in a row in which it was the earlier one of no new pair
    std::uint16_t variants = 0;
    bool covered = false;
    Ladder ladder;             // of streaks where it stays in its state, else of uses in one sequence
    std::uint32_t causes = 0;  // index in causes_; 0 until it is first tried
  };

  struct Causes {
    ItemBits after;    // it has been tried after these
    ItemBits without;  // and without these having come before
  };

  static double untried_worth(const Known& known);
  void set_worths(std::uint64_t seed);
  void set_open_pairs();
  double novelty(const Configuration& from, const Edge& edge, const Recent& recent) const;
  void record_novelty(const Configuration& from, const Edge& edge, const Recent& recent);
  void record_pairs(ItemId item, const Recent& recent);
  bool has(std::uint64_t key) const { return tried_[key % tried_.size()]; }
  bool insert(std::uint64_t key);

  const Model& model_;
  const Layout& layout_;
  const Abilities& abilities_;
  Indexed<ItemId, Known> items_;
  std::vector<Causes> causes_;
  ItemBits transitions_;
  Indexed<StateId, std::optional<Attraction>> attractions_;  // none where it must be worked out again
  std::size_t highest_level_ = 0;

  // Chains, neighbouring steps and argument values, by hash. A collision costs a little coverage, and no
  // memory.
  std::vector<bool> tried_;
  std::size_t tried_count_ = 0;
  std::array<double, 4> chain_worths_{};
  double neighbour_worth_ = 0;  // these two in units of an item's pair_worth
  double soon_after_worth_ = 0;
};

}  // namespace misstep
