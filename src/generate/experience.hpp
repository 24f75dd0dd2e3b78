#pragma once

#include <algorithm>
#include <vector>

#include "contexts.hpp"
#include "layout.hpp"
#include "misstep/generate/search.hpp"
#include "pairings.hpp"

namespace misstep {

// All that the sequences so far have ruled out, and so what a step is still worth.
class Experience {
 public:
  Experience(const Model& model, const Layout& layout, const Abilities& abilities, std::uint64_t seed);

  // Of an item, earlier in a journey that is only being weighed.
  struct Repeats {
    std::uint32_t times = 0;
    bool alike = false;  // once after the same step as now
    // Steps with the same verdict, and with its event or its state.
    std::uint32_t of_event = 0;
    std::uint32_t of_state = 0;
  };

  const Contexts& contexts() const { return *contexts_; }
  // The share of all faults that taking `edge` from `from` would be the first to expose, or prepares for.
  double gain(const Configuration& from, const Edge& edge, const Footprints& footprints,
              const Contexts::Outlook& outlook, Repeats repeats) const;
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
  // With `trail`, also what they are worth to that sequence, as earlier and later cells of pairs.
  Attraction attraction_of(std::span<const ItemId> items, const Trail* trail = nullptr) const;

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
    float emphasis = 1;
    std::uint32_t attempts = 0;
    std::uint16_t variants = 0;
    bool covered = false;
    Ladder ladder;  // of streaks where it stays in its state, else of uses in one sequence
    std::array<std::uint16_t, 3> tallies{};  // the highest of Recent's with which it has been tried
  };

  double untried_worth(const Known& known) const;
  void raise_urgency();
  void set_worths(std::uint64_t seed);
  double gain_of_groups(const Layout::Item& item, Repeats repeats) const;
  double gain_of_variant(const Configuration& from, const Edge& edge) const;
  double gain_of_past(const Edge& edge, const Recent& recent) const;
  void record_variant(const Configuration& from, const Edge& edge);
  void record_past(const Edge& edge, const Recent& recent);

  const Model& model_;
  const Layout& layout_;
  const Abilities& abilities_;
  Indexed<ItemId, Known> items_;
  // How many refusals, and how many transitions, have been tried of each.
  Indexed<EventId, std::array<std::uint32_t, 2>> by_event_;
  Indexed<StateId, std::array<std::uint32_t, 2>> by_state_;
  std::optional<Contexts> contexts_;
  std::optional<Pairings> pairings_;
  std::optional<KeySet> variants_;  // values of arguments and variables
  std::optional<MarksTried> marks_;
  Indexed<StateId, std::optional<Attraction>> attractions_;  // none where it must be worked out again
  std::size_t highest_level_ = 0;
  std::size_t steps_ = 0;
  double urgency_ = 1;  // of untried cells
};

}  // namespace misstep
