#include <algorithm>
#include <memory>
#include <utility>

#include <csv.h>

#include "../locator.hpp"
#include "misstep/core/text.hpp"
#include "table.hpp"

namespace misstep {
namespace {

// Spreadsheets save with semicolons where the comma is the decimal mark. The separator is the one that the
// most lines hold.
char likely_separator(std::string_view text, char usual) {
  constexpr std::size_t sample_bytes = 16'384;
  const auto score = [&](char separator) {
    std::size_t lines = 0;
    std::size_t total = 0;
    bool quoted = false;
    bool counted = false;
    for (const char next : text.substr(0, sample_bytes)) {
      quoted ^= next == '"';
      if (!quoted && (next == '\n' || next == '\r')) counted = false;
      if (quoted || next != separator) continue;
      ++total;
      lines += std::exchange(counted, true) ? 0 : 1;
    }
    return std::pair(lines, total);
  };
  return std::ranges::max({usual, ',', ';', '\t'}, {}, score);
}

struct CsvRows {
  Locator locator;
  std::size_t offset = 0;  // just past the byte being parsed
  std::size_t field_start = 0;
  std::size_t fields = 0;
  std::vector<TableRow> rows{1};

  static void add_field(void* bytes, std::size_t size, void* self) {
    auto& csv = *static_cast<CsvRows*>(self);
    std::string_view text = size > 0 ? trimmed({static_cast<const char*>(bytes), size}) : "";
    // The apostrophe that keeps a spreadsheet from taking a cell for a formula.
    if (text.size() > 1 && text[0] == '\'' && std::string_view("=+-@").find(text[1]) != text.npos)
      text.remove_prefix(1);
    csv.rows.back().push_back({std::string(text), csv.locator.at(csv.field_start)});
    csv.field_start = csv.offset;
    ++csv.fields;
  }

  static void end_row(int /*terminator*/, void* self) {
    auto& csv = *static_cast<CsvRows*>(self);
    if (!csv.rows.back().empty()) csv.rows.emplace_back();
    csv.field_start = csv.offset;
  }
};

}  // namespace

std::vector<TableRow> parse_csv(const Source& source, char usual) {
  const std::string_view text = source->text;
  CsvRows csv{Locator(source, text)};
  char separator = likely_separator(text, usual);
  if (text.starts_with("sep=") && text.size() > 4) {
    separator = text[4];
    csv.offset = csv.field_start = 5;
  }
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> guard(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_space_func(&parser, [](unsigned char byte) { return static_cast<int>(byte == ' '); });
  csv_set_blk_size(&parser, std::max<std::size_t>(text.size(), 1));
  const Location whole_file{source};
  // One byte at a time, since libcsv does not say where a field was.
  while (csv.offset < text.size()) {
    csv_parse(&parser, &text[csv.offset++], 1, CsvRows::add_field, CsvRows::end_row, &csv);
    expect_few_cells(csv.fields, whole_file);
  }
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(&parser, CsvRows::add_field, CsvRows::end_row, &csv) != 0) {
    throw InputError(csv.locator.at(csv.field_start), "this quote is never closed",
                     "write a quote inside a cell as \"\"");
  }
  return std::move(csv.rows);
}

}  // namespace misstep
