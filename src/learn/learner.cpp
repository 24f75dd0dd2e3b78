#include "misstep/learn/learner.hpp"

#include <algorithm>

#include "method.hpp"

namespace misstep {
namespace {

// A wrong guess shows at once where every state has a name, and only after the right few inputs where not.
std::size_t steps_to_stand(const LearnedTable& table, bool names_are_states, double effort) {
  constexpr double least = 250;
  const auto cells = static_cast<double>(table.rows.size() * table.rows.front().cells.size());
  return static_cast<std::size_t>(effort * (least + cells * (names_are_states ? 3 : 16)));
}

// Whether a challenge has anything to send.
bool can_be_challenged(const LearnedTable& table) {
  return std::ranges::any_of(table.rows.front().cells,
                             [](const LearnedTable::Cell& cell) { return cell.response.is_verdict(); });
}

class Learner {
 public:
  Learner(Teacher& teacher, const LearningOptions& options)
      : teacher_(teacher), interview_(teacher, options) {}

  Task<Learned> run() {
    Observations& observations = interview_.observations();
    observations.assumptions().start_name = co_await teacher_.start_state();
    for (;;) {
      observations.rebuild();
      if (observations.contradiction() && !teacher_.is_spent()) {
        co_await interview_.resolve(*observations.contradiction());
        continue;
      }
      const bool by_name = observations.assumptions().names_are_states;
      const std::unique_ptr<Method> method = by_name ? make_survey(interview_) : make_lsharp(interview_);
      const bool spent = teacher_.is_spent();
      learned_.ending = co_await refine(*method, by_name);
      if (observations.is_disturbed() && !spent) continue;
      adopt(method->table());
      if (learned_.ending == Learned::Ending::too_many_states) co_await try_claims();
      co_return std::move(learned_);
    }
  }

 private:
  Task<Learned::Ending> refine(Method& method, bool by_name) {
    for (;;) {
      const bool fits = co_await method.complete();
      if (!fits) co_return Learned::Ending::too_many_states;
      if (!interview_.can_go_on()) co_return Learned::Ending::cut_short;
      adopt(method.table());
      const std::size_t enough = steps_to_stand(learned_.table, by_name, interview_.options().effort);
      std::optional<Run> departure;
      while (!departure && interview_.can_go_on() && learned_.steps_checked < enough &&
             can_be_challenged(learned_.table)) {
        departure = co_await interview_.challenge(learned_.table, learned_);
      }
      if (!departure && interview_.can_go_on()) departure = co_await try_claims();
      if (!interview_.can_go_on()) co_return Learned::Ending::cut_short;
      if (!departure) co_return Learned::Ending::complete;
      co_await confirm(*departure);
    }
  }

  // Gives the first run that departs from the table. A claim is tried once for each table.
  Task<std::optional<Run>> try_claims() {
    std::optional<Run> departure;
    if (!interview_.options().claims) co_return departure;
    const std::vector<Word> claims = interview_.options().claims(without_nameless_twins(learned_.table));
    for (const Word& claim : claims) {
      if (teacher_.is_spent() || !claims_tried_.insert(claim).second) continue;
      const Run run = co_await interview_.replay(claim);
      const std::size_t agreed = steps_agreeing(run);
      if (agreed == claim.size()) learned_.confirmed.insert(claim);
      if (agreed < run.size() && !departure)
        departure.emplace(run.begin(), run.begin() + static_cast<std::ptrdiff_t>(agreed) + 1);
    }
    co_return departure;
  }

  std::size_t steps_agreeing(const Run& run) {
    std::size_t agreed = 0;
    for (StateId state{}; agreed < run.size(); ++agreed) {
      const LearnedTable::Cell& cell = learned_.table.rows[state].cells[run[agreed].input];
      if (cell.response.kind == Response::Kind::varies) return run.size();
      if (cell.response != interview_.observations().response(run[agreed].response)) break;
      state = cell.to;
    }
    return agreed;
  }

  // A departure that owes itself to a refusal on the way, or to chance, must not pass for a new state.
  // Sent again without its refusals, it then contradicts itself.
  Task<> confirm(const Run& departure) {
    const Observations& observations = interview_.observations();
    Word word;
    std::string name = observations.name(Observations::root);
    for (const Observed& observed : departure) {
      if (&observed == &departure.back() || !observations.changes_nothing(name, observed))
        word.push_back(observed.input);
      name = observations.name_after(name, observed.response);
    }
    co_await interview_.replay(word);
    co_await interview_.ask(word);
  }

  void adopt(LearnedTable table) {
    if (table.rows != learned_.table.rows) {
      learned_.steps_checked = learned_.cells_checked = 0;
      learned_.confirmed.clear();
      claims_tried_.clear();
      interview_.suspect(table);
      if (interview_.options().on_progress) interview_.options().on_progress(table.rows.size());
    }
    learned_.table = std::move(table);
  }

  Teacher& teacher_;
  Interview interview_;
  Learned learned_;
  std::set<Word> claims_tried_;
};

}  // namespace

Task<Learned> learn(Teacher& teacher, LearningOptions options) {
  Learner learner(teacher, options);
  Learned learned = co_await learner.run();
  learned.table = without_nameless_twins(learned.table);
  co_return learned;
}

}  // namespace misstep
