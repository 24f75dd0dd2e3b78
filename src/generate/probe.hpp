#pragma once

#include <deque>
#include <functional>

#include "walker.hpp"

namespace misstep {

// A sequence that goes to a transition whose turn has come, and does something hard to it.
class Probe : public Walker {
 public:
  // `most_targets` is how many transitions one sequence may try.
  Probe(Territory& territory, Duration time_left, Rounds& rounds, Step::Kind kind, std::size_t most_targets);

  std::optional<Step> next(const Situation& situation) final;
  bool declined(const Step& step) final;
  // False where no transition can be reached that this kind of probe applies to.
  bool has_target() const { return !way_.empty(); }

 protected:
  // A step that is worked out when its time comes; it may turn out to be none.
  using Intent = std::function<std::optional<Step>(const Situation&)>;

  // Called once by each kind's constructor.
  void aim();
  virtual bool applies_to(const Edge& edge) const = 0;
  // Beside 1, how much is to be learned by probing the edge at this node.
  virtual double appeal_of(NodeId /*from*/, const Edge& /*edge*/) const { return 1; }
  // At the edge's node. `turn` counts how often its item has been probed before.
  virtual void plan(const Edge& edge, std::uint32_t turn, const Situation& situation) = 0;

  void intend(Intent intent) { intents_.push_back(std::move(intent)); }
  void intend(Step step);
  // Some call that is open wherever the sequence then stands, a transition if there is one.
  void intend_any_call();
  // Now and then, looks for harm that shows only later: in a timer, or in a variable that only guards reveal.
  bool intend_aftermath(const Edge& probed, std::uint32_t turn);
  std::vector<const Edge*> open_calls(NodeId from, bool transitions_only) const;
  // A moment within the time that the edge's call takes.
  Duration moment_in(const Edge& edge);

 private:
  Path way_to_target() const;
  Path way_to_another_place() const;
  void claim_target();

  Rounds& rounds_;
  Step::Kind kind_;
  std::size_t targets_left_;
  Path way_;  // the next edge is last, and the target first
  ItemId target_{};
  std::uint32_t turn_ = 0;
  std::deque<Intent> intents_;
  std::size_t detours_ = 0;
};

std::unique_ptr<Probe> make_race_probe(Territory& territory, Duration time_left);
std::unique_ptr<Probe> make_interrupt_probe(Territory& territory, Duration time_left);
std::unique_ptr<Probe> make_timer_probe(Territory& territory, Duration time_left);

}  // namespace misstep
