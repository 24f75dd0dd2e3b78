#include <functional>

#include <md4c.h>
#include <re2/re2.h>

#include "../locator.hpp"
#include "../sketch/prose.hpp"
#include "misstep/core/text.hpp"
#include "misstep/formats/limits.hpp"
#include "table.hpp"

namespace misstep {
namespace {

// GitHub lets a table follow a paragraph directly, and underline its header with single dashes. md4c does
// neither, so it gets a blank line and three dashes. Azure DevOps' "::: mermaid" blocks become fenced ones.
struct PreparedMarkdown {
  std::string text;
  std::vector<int> original_lines{0};  // by line of `text`

  explicit PreparedMarkdown(const std::string& original) {
    static const RE2 delimiter_row(
        R"(([>\s]*)(\|\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?|:?-+:?\s*(\|\s*:?-+:?\s*)+\|?)\s*)");
    static const RE2 dashes("-+");
    static const RE2 colon_fence(R"(:::\s*mermaid\s*)");
    const std::vector<std::string_view> lines = split(original, '\n');
    bool in_colon_fence = false;
    for (std::size_t index = 0; index < lines.size(); ++index) {
      const auto add = [&](std::string_view line) {
        text.append(line).push_back('\n');
        original_lines.push_back(static_cast<int>(index) + 1);
      };
      std::string indent;
      if (index + 1 < lines.size() && RE2::FullMatch(lines[index + 1], delimiter_row, &indent)) add(indent);
      const bool fence =
          in_colon_fence ? trimmed(lines[index]) == ":::" : RE2::FullMatch(lines[index], colon_fence);
      in_colon_fence ^= fence;
      std::string line(fence ? "```" : lines[index]);
      if (RE2::FullMatch(line, delimiter_row)) RE2::GlobalReplace(&line, dashes, "---");
      add(line);
    }
  }
};

class ExhibitCollector {
 public:
  explicit ExhibitCollector(const Source& source)
      : prepared_(source->text), locator_(source, prepared_.text) {}

  std::vector<Exhibit> collect() && {
    static constexpr auto self = [](void* data) { return static_cast<ExhibitCollector*>(data); };
    constexpr auto ignore = [](MD_SPANTYPE, void*, void*) { return 0; };
    const MD_PARSER parser{
        .flags = MD_FLAG_TABLES | MD_FLAG_NOHTMLBLOCKS | MD_FLAG_NOINDENTEDCODEBLOCKS,
        .enter_block = [](MD_BLOCKTYPE type, void*, void* data) { return self(data)->enter(type); },
        .leave_block = [](MD_BLOCKTYPE type, void* detail,
                          void* data) { return self(data)->leave(type, detail); },
        .enter_span = ignore,
        .leave_span = ignore,
        .text = [](MD_TEXTTYPE, const MD_CHAR* text, MD_SIZE size,
                   void* data) { return self(data)->add({text, size}); }};
    md_parse(prepared_.text.data(), static_cast<MD_SIZE>(prepared_.text.size()), &parser, this);
    expect_few_cells(cells_, here_);
    return std::move(exhibits_);
  }

 private:
  int enter(MD_BLOCKTYPE type) {
    if (type == MD_BLOCK_TR) rows_.emplace_back();
    if (type == MD_BLOCK_TH || type == MD_BLOCK_TD || type == MD_BLOCK_CODE) open_ = Phrase{};
    in_code_ = type == MD_BLOCK_CODE;
    return cells_ > most_cells ? 1 : 0;
  }

  int leave(MD_BLOCKTYPE type, void* detail) {
    if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
      ++cells_;
      rows_.back().push_back({std::string(trimmed(without_markup(open_->text))), open_->location});
    } else if (type == MD_BLOCK_TR) {
      place_blank_cells(rows_.back());
    } else if (type == MD_BLOCK_TABLE) {
      exhibits_.emplace_back(std::exchange(rows_, {}));
    } else if (type == MD_BLOCK_CODE) {
      const MD_ATTRIBUTE& language = static_cast<const MD_BLOCK_CODE_DETAIL*>(detail)->lang;
      add_diagrams(language.size > 0 ? lowered({language.text, language.size}) : "");
    }
    open_.reset();
    return 0;
  }

  void place_blank_cells(TableRow& row) const {
    for (Phrase& cell : row) {
      if (!cell.location.file) cell.location = {here_.file, here_.line, 1};
    }
  }

  int add(std::string_view text) {
    if (!open_) return 0;
    const char* first = prepared_.text.data();
    if (std::less_equal{}(first, text.data()) && std::less{}(text.data(), first + prepared_.text.size())) {
      here_ = locator_.at(static_cast<std::size_t>(text.data() - first));
      here_.line = prepared_.original_lines[static_cast<std::size_t>(here_.line)];
      if (!open_->location.file) open_->location = here_;
    }
    if (!in_code_ || text != "\n") {
      open_->text += text;
    } else if (const Phrase line = *std::exchange(open_, Phrase{}); !trimmed(line.text).empty()) {
      code_.push_back({std::string(trimmed(line.text)), line.location});
    }
    return 0;
  }

  void add_diagrams(const std::string& language) {
    const std::vector<Phrase> code = std::exchange(code_, {});
    const bool is_plantuml =
        language.find("uml") != std::string::npos || (!code.empty() && code[0].text.starts_with("@startuml"));
    if (!is_plantuml && !is_one_of(language, {"", "text", "mmd"}) &&
        language.find("mermaid") == std::string::npos)
      return;
    const Dialect dialect = is_plantuml ? Dialect::plantuml : Dialect::mermaid;
    for (std::vector<Phrase>& lines : state_diagrams(code, dialect, true)) {
      exhibits_.emplace_back(DiagramText{dialect, std::move(lines)});
    }
  }

  PreparedMarkdown prepared_;
  Locator locator_;
  Location here_ = locator_.at(0);
  std::optional<Phrase> open_;  // the cell, or the line of code, being read
  bool in_code_ = false;
  std::size_t cells_ = 0;
  std::vector<TableRow> rows_;
  std::vector<Phrase> code_;
  std::vector<Exhibit> exhibits_;
};

}  // namespace

std::vector<Exhibit> parse_markdown(const Source& source) {
  return ExhibitCollector(source).collect();
}

}  // namespace misstep
