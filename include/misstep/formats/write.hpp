#pragma once

#include <string>
#include <vector>

#include "misstep/formats/text_table.hpp"
#include "misstep/model/model.hpp"

// All of these take a model that load.hpp has given, which carries its chart.
namespace misstep {

enum class Form { yaml, csv, markdown, mermaid, plantuml, dot };

std::string write_model(const Model& model, Form form);

// What `text`, which write_model() gave, does not hold of the model: "variables", "outputs".
std::vector<std::string> losses(const Model& model, Form form, const std::string& text);

// The flat table: states down and events across, or with a row for each alternative.
TextRows grid_rows(const Model& model);
TextRows list_rows(const Model& model);

struct Counts {
  std::size_t states = 0;  // leaves, as written
  std::size_t events = 0;
  std::size_t transitions = 0;  // accepting alternatives and timers; of a nested model, as written
  std::size_t valid = 0, invalid = 0, unclear = 0, skipped = 0;  // cells of the flat table

  bool operator==(const Counts&) const = default;
};
Counts counts_of(const Model& model);

}  // namespace misstep
