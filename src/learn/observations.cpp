#include "observations.hpp"

#include <algorithm>

namespace misstep {
namespace {

// An answer that comes one time in four is then missed once in a hundred.
constexpr std::uint32_t samples_to_trust = 16;

bool is_a_refusal(const Response& response) {
  return response.kind == Response::Kind::refused || response.kind == Response::Kind::unsendable;
}

}  // namespace

Observations::Observations() {
  rebuild();
}

ResponseId Observations::id_of(const Response& response) {
  const auto [entry, is_new] = response_ids_.try_emplace(response);
  if (is_new) entry->second = responses_.add(response);
  return entry->second;
}

Observations::Cursor Observations::begin_run() {
  runs_.emplace_back();
  return {static_cast<std::uint32_t>(runs_.size() - 1), root};
}

void Observations::record(Cursor& cursor, InputId input, const Response& response) {
  Run& run = runs_[cursor.run];
  run.push_back({input, id_of(response)});
  if (run.size() == 1 && assumptions_.start_name.empty() && is_a_refusal(response) &&
      !response.state.empty()) {
    assumptions_.start_name = response.state;
    disturbed_ = true;
  }
  if (disturbed_) cursor.point.reset();
  if (cursor.point)
    cursor.point = extend(*cursor.point, {cursor.run, static_cast<std::uint32_t>(run.size() - 1)});
}

void Observations::rebuild() {
  const bool names_were_states = assumptions_.names_are_states;
  points_ = {{assumptions_.start_name}};
  points_by_name_ = {{assumptions_.start_name, root}};
  variations_.clear();
  contradiction_.reset();
  for (std::uint32_t run = 0; run < runs_.size(); ++run) {
    std::optional<PointId> point = root;
    for (std::uint32_t step = 0; point && step < runs_[run].size(); ++step)
      point = extend(*point, {run, step});
  }
  disturbed_ = contradiction_.has_value();
  if (names_were_states != assumptions_.names_are_states) rebuild();
}

std::string Observations::name_after(const std::string& name, ResponseId response) const {
  const Response& given = responses_[response];
  return given.state.empty() && is_a_refusal(given) ? name : given.state;
}

bool Observations::changes_nothing(const std::string& name, Observed observed) const {
  const Response& given = responses_[observed.response];
  return is_a_refusal(given) && (given.state.empty() || given.state == name) &&
         !assumptions_.refusals_with_a_trace.contains(observed);
}

std::optional<PointId> Observations::point_after(PointId from, Observed observed) {
  if (!responses_[observed.response].goes_on()) return std::nullopt;
  if (changes_nothing(name(from), observed)) return from;
  std::string next = name_after(name(from), observed.response);
  if (assumptions_.names_are_states && next.empty()) {
    assumptions_.names_are_states = false;
    disturbed_ = true;
  }
  if (assumptions_.names_are_states) {
    const auto [entry, is_new] = points_by_name_.try_emplace(next, static_cast<PointId>(points_.size()));
    if (!is_new) return entry->second;
  }
  return points_.add({std::move(next), from, observed.input});
}

std::optional<PointId> Observations::extend(PointId from, Position position) {
  const Observed observed = runs_[position.run][position.step];
  const auto link = std::ranges::find(points_[from].links, observed.input, &Link::input);
  if (link == points_[from].links.end()) {
    const std::optional<PointId> to = point_after(from, observed);
    points_[from].links.push_back({observed.input, observed.response, to, 1, position});
    return to;
  }
  if (link->response == observed.response) {
    ++link->samples;
    return link->to;
  }
  note_conflict(from, *link, position);
  return std::nullopt;
}

void Observations::note_conflict(PointId from, Link& link, Position position) {
  if (!assumptions_.unsteady.contains({name(from), link.input})) {
    const auto run_up_to = [&](Position last) {
      return Run(runs_[last.run].begin(), runs_[last.run].begin() + last.step + 1);
    };
    if (!contradiction_) contradiction_ = {run_up_to(link.first), run_up_to(position)};
    disturbed_ = true;
    return;
  }
  std::map<ResponseId, std::size_t>& counts = variations_[{from, link.input}];
  if (counts.empty()) {
    counts[link.response] = link.samples;
    disturbed_ = disturbed_ || is_trusted(from, link);
    link = {link.input, id_of({Response::Kind::varies}), std::nullopt, samples_to_trust};
  }
  ++counts[runs_[position.run][position.step].response];
}

bool Observations::is_trusted(PointId point, const Link& link) const {
  return link.samples >= samples_to_trust || assumptions_.unsteady.empty() ||
         !assumptions_.unsteady.contains({name(point), link.input});
}

const Observations::Link* Observations::known(PointId point, InputId input) const {
  const auto link = std::ranges::find(points_[point].links, input, &Link::input);
  return link != points_[point].links.end() && is_trusted(point, *link) ? &*link : nullptr;
}

Word Observations::way_to(PointId point) const {
  Word word;
  for (; point != root; point = points_[point].parent) word.push_back(points_[point].via);
  std::ranges::reverse(word);
  return word;
}

std::optional<PointId> Observations::follow(PointId from, std::span<const InputId> word) const {
  for (const InputId input : word) {
    const Link* link = known(from, input);
    if (link == nullptr || !link->to) return std::nullopt;
    from = *link->to;
  }
  return from;
}

std::vector<std::pair<Response, std::size_t>> Observations::variation(PointId point, InputId input) const {
  std::vector<std::pair<Response, std::size_t>> counts;
  for (const auto& [id, count] : variations_.at({point, input})) counts.emplace_back(responses_[id], count);
  return counts;
}

std::optional<Word> telling_word(const Observations& observations, PointId left, PointId right) {
  if (observations.name(left) != observations.name(right)) return Word();
  std::vector<std::pair<PointId, PointId>> pairs{{left, right}};
  for (std::size_t next = 0; next < pairs.size(); ++next) {
    const auto [one, other] = pairs[next];
    for (const Observations::Link& link : observations.links(one)) {
      const Observations::Link* twin = observations.known(other, link.input);
      if (twin == nullptr || !observations.is_trusted(one, link)) continue;
      if (twin->response != link.response) {
        Word word = observations.way_to(one);
        word.erase(word.begin(), word.begin() + std::ssize(observations.way_to(left)));
        word.push_back(link.input);
        return word;
      }
      if (link.to && link.to != one) pairs.emplace_back(*link.to, *twin->to);
    }
  }
  return std::nullopt;
}

LearnedTable table_of(const Observations& observations, std::size_t inputs, std::size_t most_states,
                      const std::function<std::optional<PointId>(PointId)>& state_at) {
  LearnedTable table;
  Indexed<StateId, PointId> points{Observations::root};
  std::map<PointId, StateId> states{
      {Observations::root, table.rows.add({observations.name(Observations::root)})}};
  for (StateId state{}; index_of(state) < points.size(); state = static_cast<StateId>(index_of(state) + 1)) {
    Indexed<InputId, LearnedTable::Cell> cells(inputs);
    for (const InputId input : cells.ids()) {
      const Observations::Link* link = observations.known(points[state], input);
      if (link == nullptr) continue;
      const std::optional<PointId> to = link->to ? state_at(*link->to) : points[state];
      if (!to || (!states.contains(*to) && states.size() == most_states)) continue;
      if (!states.contains(*to)) {
        Word way = table.rows[state].way;
        way.push_back(input);
        table.rows.add({observations.name(*to), std::move(way)});
        states[*to] = points.add(*to);
      }
      cells[input] = {observations.response(link->response), states[*to]};
      if (cells[input].response.kind == Response::Kind::varies) {
        table.variations.push_back({state, input, observations.variation(points[state], input)});
      }
    }
    table.rows[state].cells = std::move(cells);
  }
  return table;
}

}  // namespace misstep
