#include <algorithm>
#include <map>
#include <set>

#include "explanation.hpp"

// Lists explanations. A family's weight is shared among its members.
namespace misstep {
namespace {

Filter item_filter(ItemId item) {
  return {Filter::Kind::item, static_cast<std::uint32_t>(item), std::nullopt};
}

class Suspects {
 public:
  Suspects(Navigator& navigator, const Route& route)
      : space_(navigator.space()), route_(route), last_(route.back().edge) {
    for (const Leg& leg : std::span(route).first(route.size() - 1)) {
      for (const Filter& filter : filters_of(leg)) ++counts_[filter];
    }
  }

  std::vector<Explanation> list(const Visibility& visibility, FaultKind kind) && {
    add_for(item_filter(last_.item), 1);
    // Only an error can come from a valid cell and an invalid one alike.
    const std::optional<Effect> effect =
        kind == FaultKind::error ? std::nullopt : std::optional(last_.effect);
    add_for({Filter::Kind::event, static_cast<std::uint32_t>(last_.call.event), effect}, 0.05);
    add_for({Filter::Kind::any, 0, effect}, 0.05);
    if (!effect) {
      add_for({Filter::Kind::event, static_cast<std::uint32_t>(last_.call.event), last_.effect}, 0.05);
      add_for({Filter::Kind::any, 0, last_.effect}, 0.1);
    }
    add_chains(Explanation::Kind::chain, 0.4);
    add_chains(Explanation::Kind::run, 0.15);
    add_lacking();
    add_pairs();
    if (visibility.delayed) add_wrong_targets(visibility);
    return std::move(all_);
  }

 private:
  std::vector<Filter> filters_of(const Leg& leg) const {
    const Edge& edge = leg.edge;
    const auto state_at = [&](NodeId node) {
      return static_cast<std::uint32_t>(space_.configuration(node).states[edge.call.entity]);
    };
    const auto event = static_cast<std::uint32_t>(edge.call.event);
    std::vector<Filter> filters{item_filter(edge.item),
                                {Filter::Kind::event, event, {}},
                                {Filter::Kind::event, event, edge.effect},
                                {Filter::Kind::any, 0, {}},
                                {Filter::Kind::any, 0, edge.effect},
                                {Filter::Kind::in_state, state_at(leg.from), edge.effect}};
    if (state_at(edge.to) != state_at(leg.from))
      filters.push_back({Filter::Kind::entering, state_at(edge.to), {}});
    return filters;
  }

  void add_for(const Filter& target, double weight) {
    const bool own_cell = target.kind == Filter::Kind::item;
    if (own_cell) all_.push_back({.weight = 2, .target = target});
    for (const auto& [counted, count] : counts_) {
      const bool is_item = counted.kind == Filter::Kind::item;
      const double share =
          weight * (counted == target ? 1 : (is_item ? 2.0 : 0.5) / static_cast<double>(counts_.size()));
      // The threshold is most likely one, or just what was reached.
      for (std::uint32_t times = count; times > 0; times -= 1 + (times > 24 ? times / 8 : 0)) {
        const double odds = counted == target || times == 1 ? 1
                            : times == count && !is_item    ? 0.3
                                                            : 0.2 / times;
        all_.push_back({Explanation::Kind::count, share * odds, target, counted, times, {}, {}});
      }
      std::uint32_t streak = 0;
      for (auto leg = route_.rbegin() + 1;
           leg != route_.rend() && counted.matches(space_, leg->from, leg->edge); ++leg) {
        if (++streak <= 64)
          all_.push_back({Explanation::Kind::streak,
                          counted == target ? share : share / 4,
                          target,
                          counted,
                          streak,
                          {},
                          {}});
      }
    }
  }

  void add_chains(Explanation::Kind kind, double weight) {
    constexpr std::size_t longest = 6;
    std::vector<ItemId> items;
    for (auto leg = route_.rbegin() + 1; leg != route_.rend() && items.size() < longest; ++leg) {
      if (kind == Explanation::Kind::chain && leg->edge.effect != Effect::accept) continue;
      items.insert(items.begin(), leg->edge.item);
      all_.push_back({.kind = kind,
                      .weight = weight / static_cast<double>(std::max<std::size_t>(2, items.size())),
                      .target = item_filter(last_.item),
                      .items = items});
    }
  }

  // Two causes together; in a long sequence there are too many to think of.
  void add_pairs() {
    constexpr std::size_t most_steps = 40;
    std::set<std::vector<ItemId>> pairs;
    for (std::size_t first = 0; route_.size() <= most_steps && first + 2 < route_.size(); ++first) {
      for (std::size_t second = first + 1; second + 1 < route_.size(); ++second)
        pairs.insert({route_[first].edge.item, route_[second].edge.item});
    }
    for (const std::vector<ItemId>& items : pairs) {
      for (const Explanation::Kind kind : {Explanation::Kind::in_order, Explanation::Kind::all_of}) {
        all_.push_back({.kind = kind,
                        .weight = 0.1 / static_cast<double>(pairs.size()),
                        .target = item_filter(last_.item),
                        .items = items});
      }
    }
  }

  void add_lacking() {
    const Model& model = space_.model();
    for (const Transition& transition : model.transitions | std::views::take(200)) {
      const Filter filter = item_filter(item_of(model, transition));
      if (counts_.contains(filter)) continue;
      all_.push_back({Explanation::Kind::lacking,
                      0.1 / static_cast<double>(model.transitions.size()),
                      item_filter(last_.item),
                      filter,
                      0,
                      {},
                      {}});
    }
  }

  void add_wrong_targets(const Visibility& visibility) {
    constexpr std::size_t most = 50'000;
    std::set<ItemId> done;
    for (auto leg = route_.rbegin() + 1; leg != route_.rend() && all_.size() < most; ++leg) {
      if (!done.insert(leg->edge.item).second) continue;
      const StateId right = space_.configuration(leg->edge.to).states[leg->edge.call.entity];
      for (const StateId state : visibility.looks.ids()) {
        if (state == right || visibility.looks[state] != visibility.looks[right]) continue;
        all_.push_back({.kind = Explanation::Kind::wrong_target,
                        .weight = 4.0 / static_cast<double>(visibility.looks.size()),
                        .items = {leg->edge.item},
                        .state = state});
      }
    }
  }

  const StateSpace& space_;
  const Route& route_;
  const Edge& last_;
  std::map<Filter, std::uint32_t> counts_;  // before the failing step
  std::vector<Explanation> all_;
};

}  // namespace

std::vector<Explanation> explanations_of(Navigator& navigator, const Visibility& visibility,
                                         const Route& route, FaultKind kind) {
  return Suspects(navigator, route).list(visibility, kind);
}

}  // namespace misstep
