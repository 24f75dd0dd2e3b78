#pragma once

#include <span>

#include "misstep/report/result.hpp"

// The parts of the page, as values for its templates.
namespace misstep {

// The anchors of a cell are "finding-ID", and "question-N" by the question's index.
Value heat_map_view(const Result& result);
Value finding_view(const Result& result, const Finding& finding, const Value& diagram);
Value charts_view(const Result& result);
Value latency_view(std::span<const Latency> latency);

// `view_of_item` of each item, as a list.
Value list_of(const auto& items, const auto& view_of_item) {
  Value::List list;
  for (const auto& item : items) list.push_back(view_of_item(item));
  return list;
}

// A list under a heading, which a template leaves out where there are no items.
inline Value section_of(const Value& items) {
  return items.if_list()->empty() ? Value() : Value::Object{{"items", items}};
}

}  // namespace misstep
