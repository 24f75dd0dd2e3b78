#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "criteria.hpp"
#include "misstep/plan/plan.hpp"

// Chow's W method: every cell, followed by every word of a set W that tells the states apart by verdicts and
// outputs alone.
namespace misstep {
namespace {

constexpr std::size_t most_compared_pairs = 5'000;

// A sequence of inputs, each given by some arc that takes it.
using Word = std::vector<const Arc*>;

bool same_input(const Arc& left, const Arc& right) {
  if (left.edge->timer || right.edge->timer)
    return left.edge->timer && right.edge->timer && left.wait == right.wait;
  return left.edge->call == right.edge->call;
}

// Null where the input is never sent, or may go several ways.
const Arc* follow(const Graph& graph, VertexId vertex, const Arc& input) {
  for (const std::span<const Arc> arcs : {graph.arcs(vertex), graph.variants(vertex)}) {
    const auto found = std::ranges::find_if(arcs, [&](const Arc& arc) { return same_input(arc, input); });
    if (found != arcs.end())
      return found->certain && found->edge->effect != Effect::unclear ? &*found : nullptr;
  }
  return nullptr;
}

// As much of `word` as can be followed.
Word response(const Graph& graph, VertexId vertex, const Word& word) {
  Word taken;
  for (const Arc* input : word) {
    const Arc* arc = follow(graph, vertex, *input);
    if (arc == nullptr) break;
    taken.push_back(arc);
    vertex = arc->to;
  }
  return taken;
}

const std::string* fixed_output(const Model& model, const Arc& arc) {
  const Transition* transition = transition_of(model, arc.edge->item);
  if (transition == nullptr || transition->outputs.size() != 1 || arc.edge->timer) return nullptr;
  const std::string& text = transition->outputs[0].text;
  return text.find("{{") == std::string::npos ? &text : nullptr;
}

bool look_different(const Model& model, const Arc& left, const Arc& right) {
  const std::string* one = fixed_output(model, left);
  const std::string* other = fixed_output(model, right);
  return left.edge->effect != right.edge->effect || (one != nullptr && other != nullptr && *one != *other);
}

// The shortest word that tells two vertices apart; empty if there is none.
Word separating_word(const Graph& graph, VertexId left, VertexId right) {
  struct Pair {
    VertexId left, right;
    Word word;
  };
  std::deque<Pair> queue{{left, right, {}}};
  std::set<std::pair<VertexId, VertexId>> seen{{left, right}};
  for (; !queue.empty() && seen.size() < most_compared_pairs; queue.pop_front()) {
    const Pair& pair = queue.front();
    for (const Arc& arc : graph.arcs(pair.left)) {
      const Arc* other =
          arc.certain && arc.edge->effect != Effect::unclear ? follow(graph, pair.right, arc) : nullptr;
      if (other == nullptr) continue;
      const bool separates = look_different(graph.model(), arc, *other);
      if (!separates && (arc.to == other->to || !seen.emplace(arc.to, other->to).second)) continue;
      Word longer = pair.word;
      longer.push_back(&arc);
      if (separates) return longer;
      queue.push_back({arc.to, other->to, std::move(longer)});
    }
  }
  return {};
}

std::vector<Word> characterising_set(const Graph& graph) {
  struct Known {
    VertexId vertex;
    std::vector<Word> responses;  // to each word so far
  };
  std::vector<Word> words;
  const auto told_apart = [&](Known& left, Known& right) {
    for (std::size_t word = 0; word < words.size(); ++word) {
      for (Known* known : {&left, &right}) {
        if (known->responses.size() == word)
          known->responses.push_back(response(graph, known->vertex, words[word]));
      }
      const auto alike = [&](const Arc* one, const Arc* other) {
        return !look_different(graph.model(), *one, *other);
      };
      const auto [one, other] = std::ranges::mismatch(left.responses[word], right.responses[word], alike);
      if (one != left.responses[word].end() && other != right.responses[word].end()) return true;
    }
    Word word = separating_word(graph, left.vertex, right.vertex);
    if (word.empty()) return false;
    words.push_back(std::move(word));
    return true;
  };
  std::vector<Known> distinct;
  std::set<StateId> states;
  for (const VertexId vertex : graph.nearest_first()) {
    if (!states.insert(graph.configuration(vertex).states.front()).second) continue;
    Known next{vertex, {}};
    if (std::ranges::all_of(distinct, [&](Known& known) { return told_apart(known, next); })) {
      distinct.push_back(std::move(next));
    }
  }
  if (words.empty()) words.emplace_back();
  return words;
}

// The empty walk, and a walk that ends with each cell.
std::vector<Walk> cell_cover(const Graph& graph) {
  std::vector<Walk> walks;
  for (const VertexId start : graph.starts()) walks.push_back({.from = start});
  std::set<ItemId> covered;
  for (const VertexId vertex : graph.nearest_first()) {
    for (const Arc& arc : graph.arcs(vertex)) {
      if (arc.edge->effect == Effect::unclear || !covered.insert(arc.edge->item).second) continue;
      walks.emplace_back(graph.access(vertex)).arcs.push_back(&arc);
    }
  }
  return walks;
}

}  // namespace

std::size_t cover_by_w_method(const Graph& graph, Tests& tests) {
  const Model& model = graph.model();
  if (model.states.size() > most_w_states) {
    throw InputError({model.location.file},
                     fmt::format("the W method takes at most {} states", most_w_states),
                     "'--cover all' tries the same cells");
  }
  const std::vector<Word> words = characterising_set(graph);
  const std::vector<Walk> prefixes = cell_cover(graph);
  expect_plannable(model, words.size() * prefixes.size());
  Tests all(model);
  for (const Walk& prefix : prefixes) {
    for (const Word& word : words) {
      Walk test = prefix;
      std::ranges::copy(response(graph, prefix.end(), word), std::back_inserter(test.arcs));
      all.add(std::move(test));
    }
  }
  // In sorted order, a test that another begins with comes right before such another, and can go.
  std::vector<Walk> sorted = all.walks();
  const auto order = [](const Arc* arc) { return std::tuple(arc->from, arc->edge->item, arc->edge); };
  std::ranges::sort(sorted, [&](const Walk& left, const Walk& right) {
    return std::ranges::lexicographical_compare(left.arcs, right.arcs, {}, order, order);
  });
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    const Word& arcs = sorted[index].arcs;
    const bool is_prefix =
        index + 1 < sorted.size() && std::ranges::mismatch(arcs, sorted[index + 1].arcs).in1 == arcs.end();
    if (!is_prefix) tests.add(std::move(sorted[index]));
  }
  return sorted.size();
}

}  // namespace misstep
