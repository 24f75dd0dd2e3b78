#include "challenger.hpp"

#include <algorithm>
#include <map>

namespace misstep {
namespace {

constexpr std::size_t random_steps_for_a_searched_one = 2;

Model model_of(const LearnedTable& table) {
  Model model{.starts = {StateId{}}};
  model.states.resize(table.rows.size());
  model.events.resize(table.rows.front().cells.size());
  for (const StateId state : table.rows.ids()) {
    for (const InputId input : table.rows[state].cells.ids()) {
      const auto& [response, to] = table.rows[state].cells[input];
      std::vector<TransitionId>& cell = model.cells.emplace_back();
      const Effect effect = response.kind == Response::Kind::accepted  ? Effect::accept
                            : response.kind == Response::Kind::refused ? Effect::refuse
                                                                       : Effect::skip;
      if (effect == Effect::refuse && to == state && response.output.empty()) continue;
      Transition transition{effect, state, to, static_cast<EventId>(input)};
      if (!response.output.empty()) transition.outputs = {Template::constant(response.output)};
      cell.push_back(model.transitions.add(std::move(transition)));
    }
  }
  return model;
}

// A state that the table lacks lies behind one of its arrows.
std::vector<Word> ways_over_arrows(const LearnedTable& table) {
  std::vector<Word> ways{{}};
  for (const StateId state : table.rows.ids()) {
    const LearnedTable::Row& row = table.rows[state];
    for (const InputId input : row.cells.ids()) {
      const auto& [response, to] = row.cells[input];
      if (!response.is_verdict() || (response.kind == Response::Kind::refused && to == state)) continue;
      ways.emplace_back(row.way).push_back(input);
    }
  }
  return ways;
}

Abilities abilities_for(const LearnedTable& table, double sequence_cost) {
  // A state that the table lacks looks like one that it has, so a wrong step can always show late.
  Abilities abilities{.mix = {.race = 0, .interrupt = 0, .wait = 0},
                      .visibility = {.outputs = true, .delayed = true},
                      .sequence_cost = sequence_cost};
  std::map<std::string, std::uint32_t> looks;
  for (const LearnedTable::Row& row : table.rows) {
    abilities.visibility.looks.add(
        looks.try_emplace(row.shown, abilities.visibility.looks.size()).first->second);
  }
  abilities.events.resize(table.rows.front().cells.size());
  return abilities;
}

}  // namespace

Challenger::Challenger(LearnedTable table, double sequence_cost, std::uint64_t seed)
    : table_(std::move(table)),
      model_(model_of(table_)),
      search_(model_, abilities_for(table_, sequence_cost), seed),
      random_(seed),
      approaches_(ways_over_arrows(table_)) {
  std::ranges::shuffle(approaches_, random_);
}

Challenger::Attempt::Attempt(Challenger& challenger, Witness& witness)
    : challenger_(challenger), witness_(witness) {
  // A long sequence would make a costly counterexample.
  const auto& rows = challenger.table_.rows;
  steps_left_ = 4 * (rows.back().way.size() + rows.back().cells.size() + 4);
  if (challenger.searched_steps_ * random_steps_for_a_searched_one <= challenger.random_steps_) {
    source_ = challenger.search_.next_sequence(Duration::zero());
    ++challenger.searched_steps_;
  } else {
    approach_ = challenger.approaches_[challenger.random_walks_++ % challenger.approaches_.size()];
    steps_left_ = approach_.size() + 2 * (rows.back().cells.size() + 4);
    ++challenger.random_steps_;
  }
}

// First what was never sent after this very history, refusals before moves. Then half of the time a move,
// since most cells of a table are refusals.
std::optional<InputId> Challenger::Attempt::random_input() {
  const Indexed<InputId, LearnedTable::Cell>& cells =
      challenger_.table_.rows[configuration_.states.front()].cells;
  std::vector<InputId> all, moves, new_refusals, new_moves;
  for (const InputId input : cells.ids()) {
    if (!cells[input].response.is_verdict()) continue;
    const bool accepted = cells[input].response.kind == Response::Kind::accepted;
    all.push_back(input);
    if (accepted) moves.push_back(input);
    if (!witness_.foresees(input)) (accepted ? new_moves : new_refusals).push_back(input);
  }
  std::mt19937_64& random = challenger_.random_;
  if (all.empty() || (moves.empty() && new_refusals.empty() && random() % 2 == 0)) return std::nullopt;
  const std::vector<InputId>& choices = !new_refusals.empty()                 ? new_refusals
                                        : !new_moves.empty()                  ? new_moves
                                        : !moves.empty() && random() % 2 == 0 ? moves
                                                                              : all;
  return choices[random() % choices.size()];
}

std::optional<InputId> Challenger::Attempt::next() {
  if (steps_left_ == 0) return std::nullopt;
  --steps_left_;
  ++(source_ ? challenger_.searched_steps_ : challenger_.random_steps_);
  if (!approach_.empty()) return std::exchange(approach_, approach_.subspan(1)).front();
  if (!source_) return random_input();
  const std::optional<Step> step = source_->next(situation_);
  return step ? std::optional(static_cast<InputId>(step->calls.front().event)) : std::nullopt;
}

bool Challenger::Attempt::saw(InputId input, const Response& response) {
  if (!witness_.saw(input, response)) return false;
  const Model& model = challenger_.model_;
  const auto event = static_cast<EventId>(input);
  StateId& state = configuration_.states.front();
  const std::span<const TransitionId> cell = model.cell(state, event);
  situation_.taken = {cell.empty() ? refusal_item(model, state, event)
                                   : item_of(model, model.transitions[cell.front()])};
  if (!cell.empty()) state = model.transitions[cell.front()].to;
  if (source_) source_->judged(Step::of({event}), situation_);
  return true;
}

}  // namespace misstep
