#include "layout.hpp"

#include <algorithm>
#include <numeric>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

namespace misstep {

Layout::Layout(const Model& model)
    : by_state_(model.states.size()), exits_(model.states.size()), components_(model.states.size()) {
  items_.reserve(item_count(model));
  for (const Transition& transition : model.transitions) {
    const StateId to = transition.then.empty() ? transition.to : transition.then.front().to;
    items_.add({transition.from, to, transition.event, transition.effect});
    if (to != transition.from) exits_[transition.from].push_back(to);
  }
  for (const StateId state : model.states.ids()) {
    for (const EventId event : model.events.ids()) {
      const bool never_refuses = std::ranges::any_of(
          model.cell(state, event), [&](TransitionId id) { return model.transitions[id].guard.empty(); });
      items_.add({state, state, event, never_refuses ? Effect::skip : Effect::refuse});
    }
  }
  for (const ItemId item : items_.ids()) {
    if (items_[item].exists()) by_state_[items_[item].from].push_back(item);
  }
  existing_ = std::max(1.0, static_cast<double>(std::ranges::count_if(items_, &Item::exists)));
  valid_ = std::max(1.0, static_cast<double>(std::ranges::count_if(items_, &Item::accepts)));
  find_components();
  measure_remoteness(model);
}

void Layout::find_components() {
  boost::adjacency_list<> graph(exits_.size());
  for (const StateId state : exits_.ids()) {
    for (const StateId exit : exits_[state]) boost::add_edge(index_of(state), index_of(exit), graph);
  }
  boost::strong_components(graph, components_.data());
}

void Layout::measure_remoteness(const Model& model) {
  remoteness_.assign(exits_.size(), 0);
  std::vector<StateId> queue = model.starts;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const StateId exit : exits_[queue[next]]) {
      if (remoteness_[exit] > 0 || std::ranges::count(model.starts, exit) > 0) continue;
      remoteness_[exit] = remoteness_[queue[next]] + 1;
      queue.push_back(exit);
    }
  }
  const double deepest = std::max(1.0, std::ranges::max(remoteness_));
  for (double& depth : remoteness_) depth /= deepest;
}

std::vector<bool> Layout::reachable_from(StateId state) const {
  std::vector<bool> reached(exits_.size());
  for (std::vector<StateId> open{state}; !open.empty();) {
    const StateId next = open.back();
    open.pop_back();
    if (reached[index_of(next)]) continue;
    reached[index_of(next)] = true;
    open.insert(open.end(), exits_[next].begin(), exits_[next].end());
  }
  return reached;
}

double Layout::chain_count(std::size_t length) const {
  Indexed<StateId, double> ending_at(exits_.size(), 1.0);
  for (std::size_t done = 0; done < length; ++done) {
    Indexed<StateId, double> longer(exits_.size());
    for (const Item& item : items_) {
      if (item.accepts()) longer[item.to] += ending_at[item.from];
    }
    ending_at = std::move(longer);
  }
  return std::max(1.0, std::accumulate(ending_at.begin(), ending_at.end(), 0.0));
}

}  // namespace misstep
