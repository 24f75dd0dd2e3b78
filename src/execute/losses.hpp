#pragma once

#include <deque>
#include <memory>
#include <utility>

#include "misstep/execute/loss.hpp"

namespace misstep {

// The latest failures of all sequences, so that each can be held against what others saw at that time.
class Losses {
 public:
  // Replays of one fault run side by side, so their failing together says nothing.
  std::shared_ptr<const Loss> add(Loss loss, bool is_replay) {
    loss.is_witness = loss.is_shown && !loss.may_be_a_timer && !is_replay;
    loss.ids_are_reused = ids_are_reused_;
    constexpr std::size_t most_kept = 256;
    for (const std::shared_ptr<Loss>& other : latest_) {
      if (other->until < loss.from || loss.until < other->from) continue;
      other->others_lost += loss.is_witness ? 1 : 0;
      loss.others_lost += other->is_witness ? 1 : 0;
      if (loss.is_shown && other->is_shown && loss.state != other->state && !is_replay)
        loss.is_widespread = other->is_widespread = true;
    }
    if (latest_.size() == most_kept) latest_.pop_front();
    return latest_.emplace_back(std::make_shared<Loss>(loss));
  }

  // `outlived` is asked about those that came to light after `since`.
  void find_survivors(Instant since, const auto& outlived) {
    for (auto loss = latest_.rbegin(); loss != latest_.rend() && (*loss)->until >= since; ++loss)
      (*loss)->has_survivor = (*loss)->has_survivor || outlived(**loss);
  }

  // `create` has given an id that a sequence still held, as SQLite does with that of a deleted row.
  void note_reused_id() {
    if (std::exchange(ids_are_reused_, true)) return;
    for (const std::shared_ptr<Loss>& loss : latest_) loss->ids_are_reused = true;
  }

 private:
  bool ids_are_reused_ = false;
  std::deque<std::shared_ptr<Loss>> latest_;
};

}  // namespace misstep
