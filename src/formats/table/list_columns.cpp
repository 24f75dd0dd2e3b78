#include "list_columns.hpp"

#include <algorithm>
#include <unordered_set>

#include <re2/re2.h>

#include "../sketch/prose.hpp"
#include "misstep/core/text.hpp"
#include "words.hpp"

namespace misstep {
namespace {

// Headings are matched as their lower-case words. For each part, the surer synonyms come first.
ListColumns list_columns(const SourceTable& table) {
  using Part = std::optional<std::size_t> ListColumns::*;
  static const std::pair<Part, RE2> synonyms[]{
      {&ListColumns::from,
       "from( .*)?|(.* )?(state|status) from|遷移元.*|現在の?状態|現状態|当前状态|源状态|原状态"},
      {&ListColumns::to, "to( .*)?|(.* )?(state|status) to|遷移先.*|次の?状態|目标状态|下一个?状态|新状态"},
      {&ListColumns::from,
       "(current|source|src|origin|old|previous|prev|prior|present|before|pre)( "
       "(state|status|phase|stage)(e?s| e?s)?)?|"
       "(start|starting|initial|original|begin|input) (state|status)(e?s)?|(state|status) before"},
      {&ListColumns::to,
       "((allowed|valid|possible|legal|permitted) "
       ")?(next|new|target|destination|dest|dst|end|ending|final|result|resulting|post|output) "
       "(state|status|phase|stage)(e?s| e?s)?( .*)?|(state|status) after|"
       "((can|may|allowed|valid) )?(transitions?|go|goes|moves?|leads?) to|(allowed|valid) "
       "(next|targets?|to)"},
      {&ListColumns::to, "next|targets?|destination|dest|dst|after|new|(allowed|valid) transitions?"},
      {&ListColumns::from, "state|status|start|状態|状态"},
      {&ListColumns::to, "end|result"},
      {&ListColumns::event, "(.* )?(events?|triggers?|triggered by)( .*)?|イベント|トリガー?|事件|触发.*"},
      {&ListColumns::event,
       "(inputs?|commands?|messages?|msg|operation|signal|stimulus|method|request|transition|verb|symbol|on|"
       "via|cause)( (name|type))?"},
      {&ListColumns::guard, "(.* )?(guards?|conditions?|preconditions?)( .*)?|if|when|条件|ガード.*"},
      {&ListColumns::action, "(side )?(actions?|effects?)( .*)?|do|アクション|动作|操作"},
      {&ListColumns::output, "(expected )?(outputs?|response|reply)|出力|输出"},
      {&ListColumns::validity, "(is )?(valid|allowed|legal|permitted)"}};
  std::vector<std::string> headings;
  for (const Phrase& heading : table.header) headings.push_back(joined(heading_words(heading.text), " "));
  ListColumns columns;
  std::vector<bool> taken(headings.size());
  for (const auto& [part, pattern] : synonyms) {
    for (std::size_t column = 0; column < headings.size() && !(columns.*part); ++column) {
      if (taken[column] || !RE2::FullMatch(headings[column], pattern)) continue;
      columns.*part = column;
      taken[column] = true;
    }
  }
  if (!columns.event) std::swap(columns.event, columns.action);
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (!taken[column]) columns.others.push_back(column);
  }
  return columns;
}

// A grid, too, may have a column "state" and an event "next". Its other columns then also name states.
bool is_list(const SourceTable& table, const ListColumns& columns) {
  if (!columns.from || !columns.to) return false;
  const auto names_a_part = [&](std::size_t column, std::string_view word) {
    const std::vector<std::string> words = heading_words(table.header[column].text);
    return std::ranges::count(words, word) > 0 || (words.size() > 1 && words.back().starts_with("stat"));
  };
  if (names_a_part(*columns.from, "from") && names_a_part(*columns.to, "to")) return true;
  std::unordered_set<std::string> sources;
  for (const TableRow& row : table.rows) sources.insert(name_key(row[*columns.from].text));
  if (sources.size() < table.rows.size() && columns.event) return true;
  std::size_t other_text = 0;
  std::size_t other_states = 0;
  std::size_t chained = 0;
  for (const TableRow& row : table.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (column == columns.from || is_blank(row[column].text)) continue;
      const std::vector<std::string> parts = split_outside_brackets(row[column].text, {"/", ",", "\n"});
      const bool is_state = !parts.empty() && sources.contains(state_key(parts[0]));
      if (column == columns.to) chained += is_state ? 1 : 0;
      if (column != columns.to) ++(is_state ? other_states : other_text);
    }
  }
  const bool only_blanks = other_states + other_text == 0 && table.header.size() > 2;
  return other_states <= other_text && !only_blanks && (chained > 0 || columns.event);
}

}  // namespace

std::optional<ListColumns> find_list_columns(const SourceTable& table) {
  ListColumns columns = list_columns(table);
  return is_list(table, columns) ? std::optional(std::move(columns)) : std::nullopt;
}

}  // namespace misstep
