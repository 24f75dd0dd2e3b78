#include "misstep/learn/differences.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include <fmt/core.h>

#include "misstep/config/state_names.hpp"
#include "misstep/learn/draft.hpp"
#include "misstep/model/machine.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep {
namespace {

// Variables can make the model endless.
constexpr std::size_t most_pairs = 20'000;

// Walks the table and the model side by side, breadth first.
class Comparison {
 public:
  Comparison(const LearnedTable& table, const Config& config, const Alphabet& alphabet)
      : table_(table),
        config_(config),
        model_(*config.model),
        alphabet_(alphabet),
        names_(names_of_states(table, model_, alphabet)),
        explained_(table.rows.size()) {}

  std::vector<Difference> run() && {
    visit({StateId{}, start_configurations(model_)});
    for (std::size_t next = 0; next < pairs_.size(); ++next) {
      for (const InputId input : alphabet_.ids()) compare(pairs_[next], input);
    }
    for (const StateId state : table_.rows.ids()) {
      if (explained_[state] != 0) continue;
      found_.push_back({Difference::Kind::extra_state,
                        fmt::format("'{}' is none of the model's", names_[state]), table_.rows[state].way});
    }
    return std::move(found_);
  }

 private:
  using Kind = Difference::Kind;
  struct Pair {
    StateId state{};
    std::vector<Configuration> configurations;  // in which the model may be
    Word way;
  };

  void visit(Pair pair) {
    std::size_t hash = 0;
    for (const Configuration& configuration : pair.configurations) hash += configuration.hash();
    if (pairs_.size() == most_pairs || !visited_.emplace(hash, pair.state).second) return;
    // The first state that is met where the model stands is the model's; any other there is one too many.
    if (met_.insert(hash).second) explained_[pair.state] = 1;
    pairs_.push_back(std::move(pair));
  }

  std::vector<Successor> outcomes(const Pair& pair, const Call& call) const {
    std::vector<Successor> all;
    for (const Configuration& configuration : pair.configurations) {
      for (Successor& first : successors(model_, configuration, call)) {
        if (first.transition == nullptr || first.transition->then.empty()) {
          all.push_back(std::move(first));
          continue;
        }
        for (Successor& last : successors(model_, first.next, call, first.transition->then)) {
          all.push_back(
              {first.transition, std::move(last.next), last.outputs.empty() ? first.outputs : last.outputs});
        }
      }
    }
    return all;
  }

  void report(Kind kind, const Pair& pair, InputId input, const std::string& what) {
    const StateId state = pair.configurations.front().states.front();
    if (!reported_.emplace(kind, state, alphabet_[input].event).second) return;
    Word way = pair.way;
    way.push_back(input);
    found_.push_back(
        {kind,
         fmt::format("in '{}', {} {}", model_.states[state].name, describe(model_, alphabet_[input]), what),
         std::move(way)});
  }

  // Narrows `allowed` to what fits the cell, and reports the first respect in which nothing does.
  void narrow(std::vector<Successor>& allowed, const Pair& pair, InputId input) {
    const Response& response = table_.rows[pair.state].cells[input].response;
    const StateId to = table_.rows[pair.state].cells[input].to;
    const Successor expected = allowed.front();
    const std::string& expected_state = model_.states[expected.next.states.front()].name;
    const bool accepted = response.kind == Response::Kind::accepted;
    std::erase_if(allowed,
                  [&](const Successor& each) { return (each.effect() == Effect::accept) != accepted; });
    if (allowed.empty()) {
      return accepted ? report(Kind::extra_arrow, pair, input,
                               fmt::format("is accepted, and leads to '{}'", names_[to]))
                      : report(Kind::missing_arrow, pair, input,
                               fmt::format("is refused; the model leads to '{}'", expected_state));
    }
    const std::vector<StateId> shown = config_.names->states_of(response.state);
    std::erase_if(allowed, [&](const Successor& each) {
      return !response.state.empty() && std::ranges::count(shown, each.next.states.front()) == 0;
    });
    if (allowed.empty()) {
      return report(Kind::other_target, pair, input,
                    fmt::format("leads to '{}'; the model leads to '{}'", names_[to], expected_state));
    }
    const std::optional<Value> output = parse_json(response.output);
    const auto gives_it = [&](const Successor& each) {
      return each.outputs.empty() || std::ranges::any_of(each.outputs, [&](const Value& one) {
               return to_text(one) == to_text(*output);
             });
    };
    if (output && std::ranges::none_of(allowed, gives_it)) {
      report(Kind::other_output, pair, input,
             fmt::format("gives {}; the model gives {}", response.output,
                         to_json(allowed.front().outputs.front())));
    }
  }

  void compare(const Pair& pair, InputId input) {
    const auto& [response, to] = table_.rows[pair.state].cells[input];
    std::vector<Successor> allowed = outcomes(pair, alphabet_[input]);
    const auto is_open = [](const Successor& each) {
      return each.effect() == Effect::skip || each.effect() == Effect::unclear;
    };
    if (std::ranges::any_of(allowed, is_open)) return;
    if (response.kind == Response::Kind::failed)
      return report(Kind::no_steady_answer, pair, input, to_text(response));
    if (response.kind == Response::Kind::varies && allowed.size() == 1)
      return report(Kind::no_steady_answer, pair, input, "varies");
    if (!response.is_verdict()) return;
    narrow(allowed, pair, input);

    Pair next{to, {}, pair.way};
    next.way.push_back(input);
    for (Successor& each : allowed) {
      if (std::ranges::count(next.configurations, each.next) == 0)
        next.configurations.push_back(std::move(each.next));
    }
    if (allowed.empty()) {
      // Past a difference, the two meet again where the system shows a state of the model.
      const std::vector<StateId> shown = config_.names->states_of(response.state);
      if (shown.size() != 1 || !model_.variables.empty()) return;
      next.configurations = {pair.configurations.front()};
      next.configurations.front().states.front() = shown.front();
    }
    visit(std::move(next));
  }

  const LearnedTable& table_;
  const Config& config_;
  const Model& model_;
  const Alphabet& alphabet_;
  Indexed<StateId, std::string> names_;
  Indexed<StateId, char> explained_;
  std::deque<Pair> pairs_;
  std::set<std::pair<std::size_t, StateId>> visited_;
  std::set<std::size_t> met_;
  std::set<std::tuple<Kind, StateId, EventId>> reported_;
  std::vector<Difference> found_;
};

}  // namespace

std::string_view to_text(Difference::Kind kind) {
  static constexpr std::array<std::string_view, 6> words{"arrow that nobody drew", "missing arrow",
                                                         "other target",           "other output",
                                                         "no steady answer",       "extra state"};
  return words[static_cast<std::size_t>(kind)];
}

std::vector<Difference> differences(const LearnedTable& table, const Config& config,
                                    const Alphabet& alphabet) {
  return config.model->states.empty() ? std::vector<Difference>() : Comparison(table, config, alphabet).run();
}

std::function<std::vector<Word>(const LearnedTable&)> claims_against(const Config& config,
                                                                     const Alphabet& alphabet) {
  return [&config, &alphabet](const LearnedTable& table) {
    std::vector<Word> words;
    for (Difference& each : differences(table, config, alphabet)) words.push_back(std::move(each.shortest));
    return words;
  };
}

}  // namespace misstep
