#include <algorithm>

#include "identification.hpp"
#include "method.hpp"

namespace misstep {
namespace {

// The basis holds points that are known to differ, pair by pair. The frontier is one input beyond it.
class LSharp final : public Method {
 public:
  explicit LSharp(Interview& interview) : interview_(interview), observations_(interview.observations()) {}

  Task<bool> complete() override {
    while (interview_.can_go_on()) {
      if (!update_basis()) co_return false;
      std::vector<Guide> guides = open_questions();
      if (!guides.empty()) {
        co_await interview_.walk(std::move(guides));
        continue;
      }
      if (narrow_all()) continue;
      const std::optional<PointId> misfit = nearest_misfit();
      if (!misfit) break;
      co_await trace_back(observations_.way_to(*misfit));
    }
    co_return true;
  }

  LearnedTable table() override {
    update_basis();
    return table_of(observations_, interview_.inputs(), SIZE_MAX,
                    [&](PointId point) { return state_at(point); });
  }

 private:
  bool differ(PointId left, PointId right) const {
    return telling_word(observations_, left, right).has_value();
  }

  std::vector<PointId> not_differing(PointId point, std::vector<PointId> candidates) const {
    std::erase_if(candidates, [&](PointId candidate) { return differ(point, candidate); });
    return candidates;
  }

  bool narrow(PointId point) {
    std::vector<PointId>& candidates = frontier_.at(point);
    return std::erase_if(candidates, [&](PointId candidate) { return differ(point, candidate); }) > 0;
  }

  bool narrow_all() {
    bool narrowed = false;
    for (const auto& entry : frontier_) narrowed = narrow(entry.first) || narrowed;
    return narrowed;
  }

  std::optional<PointId> state_at(PointId point) const {
    if (basis_.contains(point)) return point;
    const auto entry = frontier_.find(point);
    return entry != frontier_.end() && entry->second.size() == 1 ? std::optional(entry->second.front())
                                                                 : std::nullopt;
  }

  void extend_frontier() {
    std::erase_if(unfinished_, [&](PointId state) {
      for (const Observations::Link& link : observations_.links(state)) {
        if (!link.to || basis_.contains(*link.to) || frontier_.contains(*link.to)) continue;
        if (observations_.is_trusted(state, link))
          frontier_[*link.to] = not_differing(*link.to, {basis_.begin(), basis_.end()});
      }
      return !unknown_input(state);
    });
  }

  // Takes in the points that differ from every state, nearest first. False where there are too many.
  bool update_basis() {
    for (;;) {
      extend_frontier();
      std::optional<std::pair<std::size_t, PointId>> nearest;
      for (const auto& [point, candidates] : frontier_) {
        if (!candidates.empty()) continue;
        const std::pair found(observations_.way_to(point).size(), point);
        nearest = std::min(nearest.value_or(found), found);
      }
      if (!nearest) return true;
      if (basis_.size() == interview_.options().most_states) return false;
      const PointId state = nearest->second;
      frontier_.erase(state);
      basis_.insert(state);
      unfinished_.push_back(state);
      for (auto& [point, candidates] : frontier_) {
        if (!differ(point, state)) candidates.push_back(state);
      }
    }
  }

  std::optional<InputId> unknown_input(PointId state) const {
    for (std::size_t index = 0; index < interview_.inputs(); ++index) {
      if (observations_.known(state, static_cast<InputId>(index)) == nullptr)
        return static_cast<InputId>(index);
    }
    return std::nullopt;
  }

  // Goes to a point. In the basis it tries unknown inputs until one leads on.
  // Beyond, it finds out where it is.
  Guide guide_to(PointId point) {
    return
        [this, way = observations_.way_to(point), done = std::size_t{0},
         identification = std::optional<Identification>()](PointId here) mutable -> std::optional<InputId> {
          if (done < way.size()) return way[done++];
          if (!identification && basis_.contains(here)) return unknown_input(here);
          if (!identification) {
            identification.emplace(observations_, interview_.inputs(),
                                   not_differing(here, {basis_.begin(), basis_.end()}));
          }
          return identification->next(here);
        };
  }

  // The more is known of the basis, the fewer inputs tell its states apart, so its own cells come first.
  std::vector<Guide> open_questions() {
    const std::size_t jobs = interview_.options().jobs;
    std::vector<Guide> guides;
    for (const PointId state : unfinished_) {
      if (guides.size() < jobs) guides.push_back(guide_to(state));
    }
    for (const auto& [point, candidates] : frontier_) {
      if (guides.size() == jobs) break;
      if (candidates.size() > 1) narrow(point);
      if (candidates.size() > 1) guides.push_back(guide_to(point));
      if (candidates.empty() && guides.empty()) return update_basis() ? open_questions() : guides;
    }
    return guides;
  }

  PointId state_after(std::span<const InputId> word) const {
    PointId state = Observations::root;
    for (const InputId input : word) state = *state_at(*observations_.known(state, input)->to);
    return state;
  }

  // A point that responds otherwise than the state that the table takes it for.
  std::optional<PointId> nearest_misfit() const {
    std::vector<std::pair<PointId, PointId>> pairs{{Observations::root, Observations::root}};
    for (std::size_t next = 0; next < pairs.size(); ++next) {
      const auto [point, state] = pairs[next];
      for (const Observations::Link& link : observations_.links(point)) {
        if (!observations_.is_trusted(point, link)) continue;
        const Observations::Link& expected = *observations_.known(state, link.input);
        if (expected.response != link.response) return point;
        if (link.to && link.to != point) pairs.emplace_back(*link.to, *state_at(*expected.to));
      }
    }
    return std::nullopt;
  }

  // Halves the word to a misfit until it ends on the frontier, whose point is then known to be another state.
  Task<> trace_back(Word word) {
    while (interview_.can_go_on()) {
      std::size_t to_frontier = 0;
      for (PointId point = Observations::root; to_frontier < word.size() && basis_.contains(point);
           ++to_frontier) {
        point = *observations_.known(point, word[to_frontier])->to;
      }
      if (to_frontier == word.size()) co_return;
      const std::span<const InputId> head(word.data(), (to_frontier + word.size()) / 2);
      const Word telling =
          *telling_word(observations_, *observations_.follow(Observations::root, word), state_after(word));
      const PointId supposed = state_after(head);
      Word shortcut = observations_.way_to(supposed);
      shortcut.insert(shortcut.end(), word.begin() + std::ssize(head), word.end());
      Word question = shortcut;
      question.insert(question.end(), telling.begin(), telling.end());
      co_await interview_.ask(std::move(question));
      if (!interview_.can_go_on()) co_return;
      if (differ(supposed, *observations_.follow(Observations::root, head))) {
        word.resize(head.size());
      } else {
        word = std::move(shortcut);
      }
    }
  }

  Interview& interview_;
  const Observations& observations_;
  std::set<PointId> basis_{Observations::root};
  std::vector<PointId> unfinished_{Observations::root};  // of the basis, with an unknown cell
  std::map<PointId, std::vector<PointId>> frontier_;     // with the states that each may be
};

}  // namespace

std::unique_ptr<Method> make_lsharp(Interview& interview) {
  return std::make_unique<LSharp>(interview);
}

}  // namespace misstep
