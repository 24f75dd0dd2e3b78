#include "hindsight.hpp"

#include <algorithm>

namespace misstep {
namespace {

// Services have many ways to turn away an id that they do not know. A conflict is none of them.
bool hides_entity(const Answer& answer) {
  if (answer.is(Told::unknown)) return true;
  bool is_read_for = false;
  for (std::size_t i = 0; i < answer.reads.size(); ++i) {
    if (answer.spec->reads[i].subject == Read::Subject::output) continue;
    if (!answer.reads[i].is_null()) return false;
    is_read_for = true;
  }
  return answer.is(Told::accepted) ? is_read_for : answer.is(Told::refused) && answer.status != 409;
}

}  // namespace

void Hindsight::add(std::span<const Answer> answers) {
  constexpr std::size_t most_entries = 32;
  const bool is_first = entries_.empty();
  const bool was_answered =
      std::ranges::all_of(answers, [](const Answer& answer) { return answer.fate == Fate::answered; });
  Entry entry{.previous_sent = is_first ? created_from_ : entries_.back().sent,
              .sent = std::ranges::min_element(answers, {}, &Answer::sent)->sent,
              .received = std::ranges::max_element(answers, {}, &Answer::received)->received,
              .may_be_gone = std::ranges::any_of(answers, &Answer::says_gone) ||
                             std::ranges::all_of(answers, hides_entity),
              .follows_race = !is_first && entries_.back().is_whole_race,
              .is_whole_race = answers.size() > 1 && was_answered};
  if (entries_.size() == most_entries) {
    spare_ = std::move(entries_.front().operations);
    entries_.pop_front();
  }
  entries_.push_back(std::move(entry));
}

void Hindsight::add(std::span<const Operation> operations) {
  std::vector<Operation>& latest = entries_.back().operations;
  if (!latest.empty()) return;
  latest.swap(spare_);
  latest.assign(operations.begin(), operations.end());
}

bool Hindsight::fits_gone(const Place& first) const {
  return std::ranges::all_of(first, entries_.end(), &Entry::may_be_gone);
}

bool Hindsight::fits_fresh_start(const Place& first) const try {
  Oracle oracle(model_, timing_, first->previous_sent, first->received);
  for (const Entry& entry : std::ranges::subrange(first, entries_.end())) {
    const Verdict verdict = entry.operations.empty() ? Verdict::consistent : oracle.judge(entry.operations);
    if (verdict != Verdict::consistent) return verdict != Verdict::diverged;
  }
  return true;
} catch (const InputError&) {
  return false;  // the steps were not chosen for the states that they now meet
}

Loss Hindsight::loss() const {
  const Entry& last = entries_.back();
  Loss loss{last.previous_sent, last.received};
  for (Place first = entries_.begin(); first != entries_.end(); ++first) {
    const bool is_gone = fits_gone(first);
    // A failure that the oracle was not asked about would be one at any start.
    if (!is_gone && (last.operations.empty() || !fits_fresh_start(first))) continue;
    if (!loss.is_shown)
      loss = {.from = first->previous_sent,
              .is_shown = true,
              .is_gone = is_gone,
              .follows_race = first->follows_race && !is_gone};
    loss.until = first->received;
  }
  return loss;
}

bool Hindsight::has_outlived(const Loss& loss) const {
  if (loss.from < std::max(created_by_, known_since()) || entries_.back().sent <= loss.until) return false;
  for (Place first = entries_.begin(); first != entries_.end() && first->previous_sent <= loss.until;
       ++first) {
    if (first->received >= loss.from && (fits_gone(first) || fits_fresh_start(first))) return false;
  }
  return true;
}

}  // namespace misstep
