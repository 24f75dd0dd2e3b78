#include "render.hpp"

#include <fmt/core.h>
#include <kainjow/mustache.hpp>

#include "../markup.hpp"

namespace misstep {
namespace {

namespace mustache = kainjow::mustache;

constexpr const char* page_template =
#include "report-page.html.embedded"
    ;

// clang-format off
constexpr std::pair<const char*, const char*> page_parts[]{
    {"finding",
#include "report-finding.html.embedded"
    }, {"exchanges",
#include "report-exchanges.html.embedded"
    }, {"diagram",
#include "report-diagram.svg.embedded"
    }, {"chart",
#include "report-chart.svg.embedded"
    }, {"style",
#include "report-style.css.embedded"
    }, {"script",
#include "report-script.js.embedded"
    }};
// clang-format on

// Fills `data` in place, since the library copies whatever it is handed.
void fill(mustache::data& data, const Value& value) {
  if (const auto* items = value.if_list()) {
    data = mustache::data(mustache::data::type::list);
    for (const Value& item : *items) {
      mustache::data filled;
      fill(filled, item);
      data.push_back(filled);
    }
  } else if (const auto* members = value.if_object()) {
    for (const auto& [key, member] : *members) fill(data[key], member);
  } else if (const auto* decimal = value.if_decimal()) {
    data = fmt::format("{:.1f}", *decimal);
  } else if (value.is_null() || value.if_boolean() != nullptr || value == Value("")) {
    data = mustache::data(value == Value(true));
  } else {
    data = to_text(value);
  }
}

}  // namespace

std::string render_page(const Value& view) {
  mustache::data data;
  fill(data, view);
  for (const auto& [name, text] : page_parts) {
    data[std::string("part-") + name] = mustache::partial([part = std::string(text)] { return part; });
  }
  mustache::mustache page(page_template);
  page.set_custom_escape(markup_escaped);
  return page.render(data);
}

}  // namespace misstep
