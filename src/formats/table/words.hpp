#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "../sketch/sketch.hpp"

// What people write in tables.
namespace misstep {

// Nothing, or a dash.
bool is_blank(std::string_view cell);
// "X", "no", "invalid", a cross; perhaps with a remark after it.
bool is_forbidding(std::string_view cell);
// "O", "yes", a tick.
bool is_allowing(std::string_view cell);
// "same", "no change", "ignored".
bool is_staying(std::string_view cell);
// "[*]", "(new)", "none": where an entity is before its first state.
bool is_nowhere(std::string_view cell);
bool is_notes_heading(std::string_view heading);

// The lower-case words of a heading, without its punctuation.
std::vector<std::string> heading_words(std::string_view heading);

// "→ Closed (by admin)": a state's name, and what stands around it.
struct StateMention {
  std::string name;
  std::string remark;
  bool is_start = false;
};
// Drops only marks such as "(final)", since other brackets may be part of a name.
StateMention state_heading(std::string_view cell);
// The name_key() of the state in a heading.
std::string state_key(std::string_view cell);
// Drops any remark from the name of a state that `sketch` has.
StateMention state_mention(std::string_view cell, const Sketch& sketch);

// Adds the state that heads a row or a column.
PlaceId add_headed_state(const Phrase& heading, Sketch& sketch);

// Finds or adds the state that a cell or a column leads to, and remarks on one that has no row.
PlaceId add_target_state(const std::string& name, const Location& location, Sketch& sketch,
                         Diagnostics& diagnostics);

// A cell's text as an output: an integer where it spells one.
Output output_of(const std::string& text, const Location& location);

}  // namespace misstep
