#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "../table_view.hpp"
#include "views.hpp"

namespace misstep {
namespace {

using NamedCell = std::pair<std::string_view, std::string_view>;

class HeatMap {
 public:
  explicit HeatMap(const Result& result)
      : table_(result.table), view_(view_of(table_, most_states, most_events)) {
    for (const Finding& finding : result.findings)
      anchors_.emplace(NamedCell(finding.state, finding.event), "finding-" + finding.id);
    for (std::size_t index = 0; index < result.questions.size(); ++index) {
      const Question& question = result.questions[index];
      anchors_.emplace(NamedCell(question.state, question.event), fmt::format("question-{}", index));
    }
    for (const Arrow& arrow : table_.arrows) {
      if (std::ranges::binary_search(view_.states, arrow.from))
        targets_[{table_.states[arrow.from], arrow.label}].insert(arrow.to);
    }
  }

  Value view() const {
    return Value::Object{
        {"dense", is_dense()},
        {"omission", view_.omission},
        {"legend", list_of(view_.legend,
                           [](const MarkLook& look) {
                             return Value::Object{
                                 {"look", look.name}, {"symbol", look.symbol}, {"meaning", look.meaning}};
                           })},
        {"events", list_of(view_.events,
                           [&](std::size_t event) { return Value::Object{{"name", table_.events[event]}}; })},
        {"rows", list_of(view_.states, [&](std::size_t state) { return row_view(state); })}};
  }

 private:
  static constexpr std::size_t most_states = 300;
  static constexpr std::size_t most_events = 100;

  // Too many columns for a cell to name its target.
  bool is_dense() const { return view_.events.size() > 10; }

  Value row_view(std::size_t state) const {
    return Value::Object{
        {"name", table_.states[state]},
        {"cells", list_of(view_.events, [&](std::size_t event) { return cell_view(state, event); })}};
  }

  // Only what it has, since there may be tens of thousands.
  Value cell_view(std::size_t state, std::size_t event) const {
    const NamedCell cell(table_.states[state], table_.events[event]);
    const MarkLook& look = look_of(table_.marks[state][event]);
    Value::Object view{{"look", look.name}, {"symbol", look.symbol}};
    if (const auto anchor = anchors_.find(cell); anchor != anchors_.end())
      view.emplace_back("anchor", anchor->second);
    if (const auto targets = targets_.find(cell); targets != targets_.end()) {
      std::string names;
      for (const std::size_t target : targets->second)
        names += (names.empty() ? "" : " or ") + table_.states[target];
      view.emplace_back("leads_to", std::move(names));
    }
    return view;
  }

  const Table& table_;
  TableView view_;
  std::map<NamedCell, std::string> anchors_;
  std::map<NamedCell, std::set<std::size_t>> targets_;
};

}  // namespace

Value heat_map_view(const Result& result) {
  return HeatMap(result).view();
}

}  // namespace misstep
