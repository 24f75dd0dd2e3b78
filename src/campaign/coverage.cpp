#include "coverage.hpp"

#include <algorithm>

#include "evidence.hpp"

namespace misstep {
namespace {

char first_mark(CellKind kind) {
  static constexpr std::array marks{CellMark::valid_unreached, CellMark::invalid_unreached,
                                    CellMark::unclear_unreached, CellMark::skipped};
  return static_cast<char>(marks.at(index_of(kind)));
}

StateId end_of(const Transition& transition) {
  return transition.then.empty() ? transition.to : transition.then.front().to;
}

}  // namespace

Coverage::Coverage(const Config& config, Result& result)
    : model_(*config.model),
      result_(result),
      transitions_(model_.transitions.size()),
      invalid_cells_(model_.cells.size(), none) {
  Result fresh;
  for (const Event& event : model_.events) fresh.table.events.push_back(event.name);
  for (const State& state : model_.states) fresh.table.states.push_back(state.name);
  for (const StateId start : model_.starts) fresh.table.starts.push_back(static_cast<std::uint32_t>(start));
  place_items(abilities_of(config), fresh);
  if (result.coverage.empty()) {
    result.table = std::move(fresh.table);
    result.coverage = std::move(fresh.coverage);
    return;
  }
  const auto size_of = [](const CoverageSet& set) { return set.covered.size(); };
  if (result.table.states != fresh.table.states || result.table.events != fresh.table.events ||
      result.table.arrows.size() != fresh.table.arrows.size() ||
      !std::ranges::equal(result.coverage, fresh.coverage, {}, size_of, size_of)) {
    throw InputError(model_.location, "the model is not the one of the run to be resumed",
                     "start a new run, with --known for the old findings");
  }
}

void Coverage::place_items(const Abilities& abilities, Result& fresh) {
  std::array<std::uint32_t, timed + 1> sizes{static_cast<std::uint32_t>(model_.states.size())};
  for (const StateId state : model_.states.ids()) {
    std::string& row = fresh.table.marks.emplace_back();
    for (const EventId event : model_.events.ids()) {
      const CellKind kind = kind_of_cell(model_, state, event);
      row += first_mark(kind);
      if (kind == CellKind::invalid) invalid_cells_[model_.cell_index(state, event)] = sizes[invalid]++;
    }
    for (const StateTimer& timer : model_.states[state].timers) {
      for (const TransitionId id : timer.alternatives) {
        transitions_[id] = {sizes[timed]++, static_cast<std::uint32_t>(fresh.table.arrows.size())};
        fresh.table.arrows.push_back({static_cast<std::uint32_t>(state),
                                      static_cast<std::uint32_t>(model_.transitions[id].to),
                                      model_.timers[timer.timer].name});
      }
    }
  }
  Indexed<StateId, std::uint32_t> leaving(model_.states.size());
  for (const TransitionId id : model_.transitions.ids()) {
    const Transition& transition = model_.transitions[id];
    if (!transition.event || transition.effect != Effect::accept) continue;
    transitions_[id] = {sizes[valid]++, static_cast<std::uint32_t>(fresh.table.arrows.size()), 0,
                        leaving[transition.from]++};
    if (abilities.events[*transition.event].race) transitions_[id].raced = sizes[raced]++;
    if (abilities.events[*transition.event].interrupt) transitions_[id].interrupted = sizes[interrupted]++;
    fresh.table.arrows.push_back({static_cast<std::uint32_t>(transition.from),
                                  static_cast<std::uint32_t>(end_of(transition)),
                                  model_.events[*transition.event].name});
  }
  for (const TransitionId id : model_.transitions.ids()) {
    if (transitions_[id].first_pair != none)
      transitions_[id].first_pair =
          std::exchange(sizes[pairs], sizes[pairs] + leaving[end_of(model_.transitions[id])]);
  }
  for (const char* name : {"states", "valid", "invalid", "1-switch", "raced", "interrupted", "timed"}) {
    fresh.coverage.push_back({name, std::vector<bool>(sizes.at(fresh.coverage.size()))});
  }
}

void Coverage::mark(StateId state, EventId event, CellMark from, CellMark to) {
  char& mark = result_.table.marks[index_of(state)][index_of(event)];
  if (mark == static_cast<char>(from)) mark = static_cast<char>(to);
}

void Coverage::record(Step::Kind kind, ItemId item, std::optional<ItemId>& previous) {
  const Transition* transition = transition_of(model_, item);
  if (transition == nullptr || (transition->event && transition->effect != Effect::accept)) {
    const std::size_t cell = cell_of_item(model_, item);
    const auto state = static_cast<StateId>(cell / model_.events.size());
    cover(states, index_of(state));
    cover(invalid, invalid_cells_[cell]);
    return mark(state, static_cast<EventId>(cell % model_.events.size()), CellMark::invalid_unreached,
                CellMark::invalid_covered);
  }
  const Places& places = transitions_[static_cast<TransitionId>(item)];
  if (places.own == none) return;
  if (kind == Step::Kind::interrupt && transition->event) return cover(interrupted, places.interrupted);
  cover(states, index_of(transition->from));
  cover(states, index_of(transition->to));
  cover(states, index_of(end_of(*transition)));
  cover(transition->event ? valid : timed, places.own);
  result_.table.arrows[places.arrow].covered = true;
  const std::optional<ItemId> before = std::exchange(previous, std::nullopt);
  if (!transition->event) return;
  mark(transition->from, *transition->event, CellMark::valid_unreached, CellMark::valid_covered);
  if (kind == Step::Kind::race) return cover(raced, places.raced);
  previous = item;
  if (before && end_of(*transition_of(model_, *before)) == transition->from) {
    cover(pairs, transitions_[static_cast<TransitionId>(*before)].first_pair + places.rank);
  }
}

void Coverage::record_failure(const Signature& signature) {
  if (!signature.event) return;
  result_.table.marks[index_of(signature.state)][index_of(*signature.event)] =
      static_cast<char>(CellMark::failed);
  // A cell that failed has been tested.
  const std::span<const TransitionId> cell = model_.cell(signature.state, *signature.event);
  std::optional<ItemId> previous;
  if (kind_of_cell(model_, signature.state, *signature.event) != CellKind::valid) {
    record(Step::Kind::call, refusal_item(model_, signature.state, *signature.event), previous);
  } else if (cell.size() == 1) {
    cover(valid, transitions_[cell.front()].own);
  }
}

void Coverage::record_answer(const Trace& trace, const std::string& answer) {
  constexpr std::size_t most_answers = 8;
  const StepRecord& last = trace.records.back();
  if (last.step.kind != Step::Kind::call || last.from.size() != 1) return;
  const StateId state = last.from.front();
  const EventId event = last.step.calls.front().event;
  for (const TransitionId id : model_.cell(state, event)) {
    const Transition& transition = model_.transitions[id];
    if (transition.effect != Effect::unclear) continue;
    mark(state, event, CellMark::unclear_unreached, CellMark::unclear_sent);
    Question asked{model_.states[state].name,
                   model_.events[event].name,
                   transition.note,
                   model_line_of(transition.location),
                   {}};
    auto question = std::ranges::find_if(result_.questions, [&](const Question& known) {
      return known.state == asked.state && known.event == asked.event;
    });
    if (question == result_.questions.end()) question = result_.questions.insert(question, std::move(asked));
    ++question->answers[question->answers.size() < most_answers || question->answers.contains(answer)
                            ? answer
                            : "other answers"];
    return;
  }
}

bool Coverage::is_reached(StateId state, EventId event) const {
  return result_.table.marks[index_of(state)][index_of(event)] !=
         first_mark(kind_of_cell(model_, state, event));
}

bool Coverage::has_fired(TimerId timer) const {
  const auto is_covered = [&](TransitionId id) {
    return result_.coverage[timed].covered[transitions_[id].own];
  };
  return std::ranges::any_of(model_.states, [&](const State& state) {
    const auto running = std::ranges::find(state.timers, timer, &StateTimer::timer);
    return running != state.timers.end() && std::ranges::any_of(running->alternatives, is_covered);
  });
}

std::uint64_t Coverage::covered_count() const {
  std::uint64_t count = 0;
  for (const CoverageSet& set : result_.coverage)
    count += static_cast<std::uint64_t>(std::ranges::count(set.covered, true));
  return count;
}

}  // namespace misstep
