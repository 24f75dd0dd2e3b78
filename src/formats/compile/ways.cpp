#include "ways.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "misstep/formats/limits.hpp"

namespace misstep {
namespace {

template <typename Element>
void append(std::vector<Element>& all, const std::vector<Element>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

// Where regions disagree, accepting outweighs refusing, and not judging outweighs both.
int weight(Effect effect) {
  return effect == Effect::refuse ? -1 : static_cast<int>(effect);
}

void merge(Way& way, const Transition& rule) {
  Transition& merged = way.transition;
  if (!way.taken || weight(rule.effect) > weight(merged.effect)) {
    merged.effect = rule.effect;
    merged.location = rule.location;
    merged.outputs.clear();
  }
  way.taken = true;
  append(merged.guard, rule.guard);
  append(merged.actions, rule.actions);
  if (rule.effect == merged.effect) append(merged.outputs, rule.outputs);
  if (merged.note.empty()) merged.note = rule.note;
}

bool is_unconditional(const Alternative& alternative) {
  return !alternative.guard && !alternative.otherwise && alternative.effect == Effect::accept;
}

// A region in which no guard holds stays as it is, while the others move.
void pass(Way way, const Handler& handler, const std::vector<Transition>& rules, std::vector<Way>& ways) {
  for (std::size_t index = 0; index < rules.size(); ++index) {
    if ((*handler.alternatives)[index].otherwise || rules[index].guard.empty()) return;
    way.transition.guard.push_back({rules[index].guard[0].test, false});
  }
  ways.push_back(std::move(way));
}

void expect_few(const std::vector<Way>& ways) {
  if (ways.size() <= most_ways) return;
  throw InputError(ways.back().transition.location,
                   fmt::format("this event can go more than {} ways in one state", most_ways),
                   "where several regions handle an event, their alternatives multiply");
}

}  // namespace

std::vector<Way> Ways::from(const Standing& standing, std::span<const Handler> handlers,
                            std::optional<EventId> event) {
  std::vector<Way> ways(1);
  ways[0].move.standing = standing;
  for (const Handler& handler : handlers) {
    const std::vector<Transition> rules = rules_.of(*handler.alternatives, event);
    std::vector<Way> further;
    for (const Way& way : ways) {
      branch(way, handler, rules, further);
      if (handlers.size() > 1) pass(way, handler, rules, further);
      expect_few(further);
    }
    ways = std::move(further);
  }
  std::erase_if(ways, [](const Way& way) { return !way.taken; });
  if (hierarchy_.is_plain()) return ways;
  std::vector<Way> completed;
  for (Way& way : ways) complete(std::move(way), {}, completed);
  return completed;
}

void Ways::branch(const Way& way, const Handler& handler, const std::vector<Transition>& rules,
                  std::vector<Way>& ways) const {
  for (std::size_t index = 0; index < rules.size(); ++index) {
    const Alternative& alternative = (*handler.alternatives)[index];
    Way next = way;
    merge(next, rules[index]);
    if (alternative.restart) next.restarters.push_back(handler.owner);
    if (!alternative.then.empty()) next.then = {alternative.to.value_or(handler.owner), &alternative.then};
    if (!alternative.interrupted.empty()) next.interrupted = {handler.owner, &alternative.interrupted};
    // An earlier region may have left the state that holds them both.
    if (!alternative.to || !way.move.standing.is_active(handler.owner)) {
      ways.push_back(std::move(next));
      continue;
    }
    std::vector<Move> moves = hierarchy_.go(std::move(next.move), *alternative.to, alternative.history);
    for (Move& move : moves) {
      next.move = std::move(move);
      ways.push_back(next);
    }
    expect_few(ways);
  }
}

// Folds in each `when done` that follows at once. One with a guard, or in a circle, is left to its timer.
void Ways::complete(Way way, std::vector<PlaceId> completed, std::vector<Way>& ways) {
  const bool arrives = !way.move.entered.empty() && way.then.alternatives == nullptr;
  for (const PlaceId place :
       arrives ? hierarchy_.innermost_first(way.move.standing) : std::vector<PlaceId>{}) {
    const ChartCell* cell = chart_.done_cell(place);
    if (cell == nullptr || cell->alternatives.empty() || !hierarchy_.is_done(way.move.standing, place))
      continue;
    if (!std::ranges::all_of(cell->alternatives, is_unconditional)) break;
    if (std::ranges::count(completed, place) > 0 || completed.size() > most_nesting) break;
    completed.push_back(place);
    std::vector<Transition> rules = rules_.of(cell->alternatives, std::nullopt);
    for (Transition& rule : rules) rule.effect = way.transition.effect;
    std::vector<Way> further;
    branch(way, {place, &cell->alternatives}, rules, further);
    for (Way& next : further) complete(std::move(next), completed, ways);
    return;
  }
  ways.push_back(std::move(way));
  expect_few(ways);
}

}  // namespace misstep
