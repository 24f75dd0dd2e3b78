#include "misstep/config/state_names.hpp"

#include <algorithm>
#include <numeric>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

using StatesByWord = std::unordered_map<std::string, std::vector<StateId>>;

void put_in_order(StatesByWord& words) {
  for (auto& [word, states] : words) {
    std::ranges::sort(states);
    states.erase(std::ranges::unique(states).begin(), states.end());
  }
}

// Joins the states of each word, and so those that a chain of words links.
Indexed<StateId, std::uint32_t> look_alikes(std::size_t states, const StatesByWord& words) {
  Indexed<StateId, std::uint32_t> leader(states);
  std::iota(leader.begin(), leader.end(), 0);
  const auto leader_of = [&](StateId state) {
    while (leader[state] != index_of(state)) state = StateId{leader[state] = leader[StateId{leader[state]}]};
    return leader[state];
  };
  for (const auto& [word, alike] : words) {
    for (const StateId state : alike) {
      const auto [low, high] = std::minmax({leader_of(state), leader_of(alike.front())});
      leader[StateId{high}] = low;
    }
  }
  for (const StateId state : leader.ids()) leader[state] = leader_of(state);
  return leader;
}

bool reads_the_state(const Requests& requests) {
  return std::ranges::any_of(requests, [](const RequestSpec& request) {
    return std::ranges::count(request.reads, Read::Subject::state, &Read::subject) > 0;
  });
}

}  // namespace

StateNames::StateNames(const Model& model, const Words& words) {
  for (const auto& [word, states] : words) {
    exact_[word] = states;
    std::ranges::copy(states, std::back_inserter(folded_[folded(word)]));
  }
  const StatesByWord given = folded_;
  for (const StateId state : model.states.ids()) {
    const auto add = [&](const std::string& name) {
      if (given.contains(folded(name))) return;
      exact_[name].push_back(state);
      folded_[folded(name)].push_back(state);
    };
    add(model.states[state].name);
    std::ranges::for_each(model.states[state].aliases, add);
  }
  put_in_order(exact_);
  put_in_order(folded_);
  looks_ = look_alikes(model.states.size(), exact_);
}

std::vector<StateId> StateNames::states_of(const Value& word) const {
  if (const Value::List* regions = word.if_list(); regions != nullptr && !regions->empty()) {
    std::vector<StateId> fitting = states_of(regions->front());
    for (const Value& region : *regions) {
      const std::vector<StateId> states = states_of(region);
      std::erase_if(fitting, [&](StateId state) { return !std::ranges::binary_search(states, state); });
    }
    return fitting;
  }
  const std::string text = to_text(word);
  if (const auto exact = exact_.find(text); exact != exact_.end()) return exact->second;
  const auto alike = folded_.find(folded(text));
  return alike != folded_.end() ? alike->second : std::vector<StateId>();
}

std::vector<std::string> StateNames::words_for(StateId state) const {
  std::vector<std::string> words;
  for (const auto& [word, states] : folded_) {
    if (std::ranges::binary_search(states, state)) words.push_back(word);
  }
  std::ranges::sort(words);
  return words;
}

Indexed<StateId, std::uint32_t> state_looks(const Config& config) {
  const bool read = reads_the_state(config.observe) ||
                    std::ranges::any_of(config.events, reads_the_state, &EventBinding::requests);
  return read ? config.names->looks() : Indexed<StateId, std::uint32_t>(config.model->states.size());
}

}  // namespace misstep
