#include "explanation.hpp"

#include <algorithm>
#include <bit>

#include <boost/mp11/algorithm.hpp>

#include "misstep/core/hash.hpp"

namespace misstep {
namespace {

using Kind = Explanation::Kind;

// Where a memory holds two things, the low bits are a count, and the rest are an event or a node.
constexpr std::uint32_t low_bits = 8;
constexpr std::uint32_t low_part = (1U << low_bits) - 1;

// A bit for each value of the trait that is counted.
std::uint32_t variety_after(const Explanation& explanation, std::uint32_t memory, const Act& act) {
  const Filter& counted = explanation.causes.front();
  return act.has(counted.marks) ? memory | 1U << (act[counted.trait] % 32) : memory;
}

// Where any step may overflow a set, it is the one that adds to it.
std::uint32_t variety_at(const Explanation& explanation, std::uint32_t memory, const Act& act) {
  return static_cast<std::uint32_t>(
      std::popcount(explanation.target.is_one_cell() ? memory : variety_after(explanation, memory, act)));
}

[[gnu::always_inline]] inline bool is_armed(Kind kind, const Explanation& explanation, std::uint32_t memory,
                                            const Act& act) {
  const auto causes = static_cast<std::uint32_t>(explanation.causes.size());
  switch (kind) {
    case Kind::exactly:
    case Kind::due:
    case Kind::multiple:
      return memory == explanation.times;
    case Kind::variety:
      return variety_at(explanation, memory, act) >= explanation.times;
    case Kind::periodic:
      return memory + 1 == explanation.times;
    case Kind::opening:
    case Kind::unless:
      return memory == 1;
    case Kind::recent:
      return memory > 0;
    case Kind::stale:
      return memory > explanation.times;
    case Kind::surplus:
      return memory >= explanation.times && memory <= low_part;
    case Kind::outran:
      return memory == 3;
    case Kind::lacking:
      return memory == 0;
    case Kind::again:
      return memory == (act[Act::Trait::event] << low_bits | explanation.times);
    case Kind::echo:
      return memory == act[Act::Trait::item] + 1;
    case Kind::all_of:
      return memory + 1 == 1U << causes;
    case Kind::in_order:
      return memory == causes;
    case Kind::run:
      return memory >> (causes - 1) != 0;
    default:
      return memory >= explanation.times;
  }
}

// A bit for each cause.
[[gnu::always_inline]] inline std::uint32_t causes_met(Kind kind, const Explanation& explanation,
                                                       const Act& act) {
  if (kind <= Kind::echo) return 0;
  if (kind < Kind::cleared) return explanation.causes.front().matches(act) ? 1 : 0;
  std::uint32_t met = 0;
  for (std::size_t place = 0; place < explanation.causes.size(); ++place)
    met |= explanation.causes[place].matches(act) ? 1U << place : 0;
  return met;
}

[[gnu::always_inline]] inline std::uint32_t remembering(Kind kind, const Explanation& explanation,
                                                        std::uint32_t memory, const Act& act) {
  constexpr std::uint32_t overshoot = 4;  // a balance is followed only this far past its threshold
  if (!act.has(explanation.heeded)) return memory;
  const std::uint32_t met = causes_met(kind, explanation, act);
  const std::uint32_t first = met & 1U;
  const std::uint32_t times = explanation.times;
  switch (kind) {
    case Kind::always:
      return 0;
    case Kind::count:
      return std::min(memory + first, times);
    case Kind::exactly:
      return std::min(memory + first, times + 1);
    case Kind::streak:
      return first * std::min(memory + 1, times);
    case Kind::cleared:
      return met == 2 ? 0 : std::min(memory + first, times);
    case Kind::balance:
      return met == 2 ? memory - std::min(memory, 1U) : std::min(memory + first, times + overshoot);
    case Kind::surplus: {  // in two's complement
      constexpr std::int32_t deepest = -6;
      const std::int32_t level =
          static_cast<std::int32_t>(memory) + (met == 2 ? -1 : static_cast<std::int32_t>(first));
      return static_cast<std::uint32_t>(
          std::clamp(level, deepest, static_cast<std::int32_t>(times + overshoot)));
    }
    case Kind::outran:  // 1 and 2 say which came first
      return memory == 0 ? met % 3 : memory == 1 && met == 2 ? 3 : memory;
    case Kind::due:
    case Kind::stale:
      return first != 0 ? 1 : memory == 0 ? 0 : std::min(memory + 1, times + 1);
    case Kind::periodic:
      return memory + first == times ? 0 : memory + first;
    case Kind::multiple:
      return first != 0 ? memory % times + 1 : memory;
    case Kind::variety:
      return variety_after(explanation, memory, act);
    case Kind::together:
      return std::min(memory + std::min(met, 1U), times);
    case Kind::recent:
      return first != 0 ? times : memory - std::min(memory, 1U);
    case Kind::opening:
      return memory != 0 ? memory : 2 - first;
    case Kind::again: {
      const std::uint32_t so_far = memory >> low_bits == act[Act::Trait::event] ? memory & low_part : 0;
      return act[Act::Trait::event] << low_bits | std::min(so_far + 1, times);
    }
    case Kind::echo:
      return explanation.target.matches(act) ? act[Act::Trait::item] + 1 : memory;
    case Kind::lacking:
    case Kind::unless:
    case Kind::all_of:
      return memory | met;
    case Kind::in_order:
      return memory + (met >> memory & 1U);
    case Kind::run:  // bit n says that the steps end with the first n + 1 causes
      return (memory << 1U | 1U) & met;
  }
  return memory;
}

}  // namespace

std::uint64_t Explanation::hash() const {
  std::uint64_t hash = mixed(mixed(index_of(kind) << 8U | heeded, times), astray ? index_of(*astray) + 1 : 0);
  const auto add = [&](const Filter& filter) {
    hash = mixed(mixed(hash, index_of(filter.trait) << 8U | filter.marks), filter.value);
  };
  add(target);
  std::ranges::for_each(causes, add);
  for (const ItemId item : spared) hash = mixed(hash, index_of(item));
  return hash;
}

// The high part of the memory is 0 while the system is where the model is, and else its real node, plus 1.
std::optional<Reasoner::Memory> Reasoner::after_astray(const Explanation& explanation, Memory memory,
                                                       const Act& act) {
  const Act* real = &act;
  if (memory > low_part)
    real = repertoire_.act_at(static_cast<NodeId>((memory >> low_bits) - 1), act.edge->call);
  if (real == nullptr) real = &act;
  if (real != &act && replies_differ(repertoire_.space(), visibility_, *act.edge, *real->edge))
    return std::nullopt;
  NodeId next = real->edge->to;
  if (explanation.aims_at(*real) && is_armed(explanation.kind, explanation, memory & low_part, *real))
    next = with_state(repertoire_.space(), next, real->edge->call.entity, *explanation.astray);
  const auto elsewhere = static_cast<Memory>(next == act.edge->to ? 0 : index_of(next) + 1);
  return elsewhere << low_bits | remembering(explanation.kind, explanation, memory & low_part, *real);
}

[[gnu::always_inline]] inline std::optional<Reasoner::Memory> Reasoner::after(Kind kind,
                                                                              const Explanation& explanation,
                                                                              Memory memory, const Act& act) {
  if (explanation.astray) return after_astray(explanation, memory, act);
  if (explanation.target.matches(act) && is_armed(kind, explanation, memory, act) && explanation.aims_at(act))
    return std::nullopt;
  return remembering(kind, explanation, memory, act);
}

std::size_t Reasoner::steps_to_fail(const Explanation& explanation, const Walk& walk) {
  // Nearly all of the shrinker's time is spent here, so each kind gets a loop of its own.
  return boost::mp11::mp_with_index<index_of(Kind::run) + 1>(index_of(explanation.kind), [&](auto kind) {
    std::optional<Memory> memory = 0;
    for (std::size_t index = 0; index < walk.size(); ++index) {
      memory = after(static_cast<Kind>(kind.value), explanation, *memory, *walk[index]);
      if (!memory) return index + 1;
    }
    return std::size_t{0};
  });
}

std::uint32_t Reasoner::most_times(Explanation explanation, const Walk& walk) {
  explanation.times = static_cast<std::uint32_t>(walk.size());
  Memory memory = 0;
  for (const Act* act : std::span(walk).first(walk.size() - 1))
    memory = remembering(explanation.kind, explanation, memory, *act);
  if (explanation.kind == Kind::variety) return variety_at(explanation, memory, *walk.back());
  if (explanation.kind == Kind::stale) return memory - std::min(memory, 1U);
  return memory <= explanation.times ? memory : 0;
}

Reasoner::Shortest Reasoner::shortest(const Explanation& explanation, NodeId start, std::size_t bound,
                                      std::size_t effort) {
  // A node takes far longer to work out than to look at, and variables can make them endless.
  const std::size_t most_nodes = repertoire_.space().size() + most_nodes_searched(repertoire_.model());
  Frontier frontier(start, 0, SIZE_MAX);
  for (auto place = frontier.next(); place && place->depth + 1 < bound; place = frontier.next()) {
    const std::span<const Act> acts = repertoire_.at(place->node);
    if (effort < acts.size() || repertoire_.space().size() > most_nodes) return {};
    effort -= acts.size();
    for (const Act& act : acts) {
      const std::optional<Memory> memory = after(explanation.kind, explanation, place->extra, act);
      if (!memory) return {repertoire_.walk_of(start, frontier.path(act.edge)), true};
      if (act.edge->to != place->node || *memory != place->extra) frontier.follow(*act.edge, *memory);
    }
  }
  return {{}, true};
}

}  // namespace misstep
