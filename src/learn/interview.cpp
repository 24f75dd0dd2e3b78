#include "interview.hpp"

#include <algorithm>

namespace misstep {
namespace {

// Of each of the two runs of a contradiction. An even chance then passes for steady once in a thousand.
constexpr int replays_to_trust = 5;

class Recorder : public Witness {
 public:
  explicit Recorder(Observations& observations)
      : observations_(observations), cursor_(observations.begin_run()) {}

  bool saw(InputId input, const Response& response) override {
    observations_.record(cursor_, input, response);
    return response.goes_on();
  }

  bool foresees(InputId input) const override {
    return !point() || observations_.known(*point(), input) != nullptr;
  }

  const std::optional<PointId>& point() const { return cursor_.point; }
  const Run& run() const { return observations_.run(cursor_); }

 private:
  Observations& observations_;
  Observations::Cursor cursor_;
};

// Also follows a table, and ends the run where it departs from it.
class Comparer final : public Recorder {
 public:
  Comparer(Observations& observations, const LearnedTable& table) : Recorder(observations), table_(table) {}

  bool saw(InputId input, const Response& response) override {
    const LearnedTable::Cell& cell = table_.rows[state_].cells[input];
    departed = cell.response != response;
    if (!departed) cells.push_back(index_of(state_) * table_.rows[state_].cells.size() + index_of(input));
    state_ = cell.to;
    return Recorder::saw(input, response) && !departed;
  }

  bool departed = false;
  std::vector<std::size_t> cells;  // that agreed

 private:
  const LearnedTable& table_;
  StateId state_{};
};

Word inputs_of(const Run& run) {
  Word word;
  for (const Observed& observed : run) word.push_back(observed.input);
  return word;
}

}  // namespace

Task<> Interview::walk_one(const Guide& guide) {
  Recorder recorder(observations_);
  const std::function<std::optional<InputId>()> choose = [&] {
    return recorder.point() && can_go_on() ? guide(*recorder.point()) : std::nullopt;
  };
  co_await teacher_.walk(choose, recorder);
}

Task<> Interview::walk(std::vector<Guide> guides) {
  std::vector<Task<>> walks;
  walks.reserve(guides.size());
  for (const Guide& guide : guides) walks.push_back(walk_one(guide));
  co_await when_all(std::move(walks));
}

Task<> Interview::ask(Word word) {
  const auto is_known = [&] {
    std::optional<PointId> point = Observations::root;
    for (auto input = word.begin(); point && input != word.end(); ++input) {
      const Observations::Link* link = observations_.known(*point, *input);
      if (link == nullptr) return false;
      point = link->to;
    }
    return true;
  };
  while (can_go_on() && !is_known()) {
    auto next = word.begin();
    const Guide guide = [&](PointId here) {
      while (next != word.end() && observations_.follow(here, {next, 1}) == here) ++next;
      return next != word.end() ? std::optional(*next++) : std::nullopt;
    };
    co_await walk_one(guide);
  }
}

Task<Run> Interview::replay(Word word) {
  for (;;) {
    Recorder recorder(observations_);
    const std::function<std::optional<InputId>()> choose = [&] {
      return recorder.run().size() < word.size() ? std::optional(word[recorder.run().size()]) : std::nullopt;
    };
    co_await teacher_.walk(choose, recorder);
    const Run& run = recorder.run();
    const bool ended = !run.empty() && !observations_.response(run.back().response).goes_on();
    if (ended || run.size() == word.size() || teacher_.is_spent()) co_return run;
  }
}

void Interview::suspect(const LearnedTable& table) {
  teacher_.suspect(table);
  cells_checked_.assign(table.rows.size() * inputs(), false);
}

Task<std::optional<Run>> Interview::challenge(const LearnedTable& table, Learned& progress) {
  // Most tables fall at once, so sequences run side by side only as one stands longer.
  constexpr std::size_t steps_for_each_job = 40;
  std::deque<Comparer> comparers;
  std::vector<Task<>> challenges;
  while (comparers.size() < std::min(options_.jobs, 1 + progress.steps_checked / steps_for_each_job)) {
    challenges.push_back(teacher_.challenge(comparers.emplace_back(observations_, table)));
  }
  co_await when_all(std::move(challenges));
  std::optional<Run> shortest;
  for (const Comparer& comparer : comparers) {
    progress.steps_checked += comparer.cells.size();
    for (const std::size_t cell : comparer.cells) {
      progress.cells_checked += cells_checked_[cell] ? 0 : 1;
      cells_checked_[cell] = true;
    }
    if (comparer.departed && (!shortest || comparer.run().size() < shortest->size()))
      shortest = comparer.run();
  }
  co_return shortest;
}

void Interview::mark_unsteady(const Run& run, std::size_t step) {
  std::string name = observations_.assumptions().start_name;
  for (const Observed& observed : std::span(run).first(step))
    name = observations_.name_after(name, observed.response);
  observations_.assumptions().unsteady.emplace(name, run[step].input);
}

Task<bool> Interview::finds_unsteady_cell(const Run& run) {
  const std::size_t known = observations_.assumptions().unsteady.size();
  const Run again = co_await replay(inputs_of(run));
  const auto differing = std::ranges::mismatch(again, run).in1;
  if (differing != again.end()) mark_unsteady(again, static_cast<std::size_t>(differing - again.begin()));
  co_return observations_.assumptions().unsteady.size() > known;
}

Task<bool> Interview::agrees_without(const Run& run, std::span<const std::size_t> left_out) {
  Run rest;
  for (std::size_t step = 0; step < run.size(); ++step) {
    if (!std::ranges::binary_search(left_out, step)) rest.push_back(run[step]);
  }
  const Run again = co_await replay(inputs_of(rest));
  co_return again == rest;
}

// Bisects for the refusal without which the run goes another way.
Task<bool> Interview::finds_refusal_with_a_trace(const Run& run) {
  std::vector<std::size_t> refusals;
  std::string name = observations_.assumptions().start_name;
  for (std::size_t step = 0; step + 1 < run.size(); ++step) {
    if (observations_.changes_nothing(name, run[step])) refusals.push_back(step);
    name = observations_.name_after(name, run[step].response);
  }
  if (refusals.empty()) co_return false;
  const bool all_harmless = co_await agrees_without(run, refusals);
  if (all_harmless) co_return false;
  std::size_t harmless = 0, harmful = refusals.size();
  while (harmless + 1 < harmful) {
    const std::span<const std::size_t> half(refusals.data(), (harmless + harmful) / 2);
    const bool agrees = co_await agrees_without(run, half);
    (agrees ? harmless : harmful) = half.size();
  }
  observations_.assumptions().refusals_with_a_trace.insert(run[refusals[harmless]]);
  co_return true;
}

Task<> Interview::resolve(Observations::Contradiction contradiction) {
  bool found = false;
  for (int round = 0; round < 2 * replays_to_trust && !found; ++round) {
    const Run& run = round % 2 == 0 ? contradiction.later : contradiction.earlier;
    found = co_await finds_unsteady_cell(run);
  }
  if (found || teacher_.is_spent() || std::exchange(observations_.assumptions().names_are_states, false))
    co_return;
  found = co_await finds_refusal_with_a_trace(contradiction.later);
  if (!found) found = co_await finds_refusal_with_a_trace(contradiction.earlier);
  if (!found) mark_unsteady(contradiction.later, contradiction.later.size() - 1);
}

}  // namespace misstep
