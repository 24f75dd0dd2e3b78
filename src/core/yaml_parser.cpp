#include <algorithm>
#include <map>
#include <memory>
#include <unordered_map>

#include <fmt/core.h>
#include <libfyaml.h>

#include "misstep/core/yaml.hpp"

namespace misstep {
namespace {

constexpr int deepest_nesting = 64;
constexpr std::size_t most_aliased_nodes = 100'000;
constexpr std::size_t most_aliased_bytes = most_file_bytes;
constexpr const char* quoting_hint =
    "YAML gives its own meaning to ! { [ , # * and ': '. If this is an expression or a template, put it in "
    "quotes";

std::string token_text(fy_token* token) {
  std::size_t size = 0;
  const char* text = fy_token_get_text(token, &size);
  return text != nullptr ? std::string(text, size) : std::string();
}

// Builds the tree from libfyaml's events, since its own alias expansion has no budget.
class YamlParser {
 public:
  explicit YamlParser(Source source) : source_(std::move(source)) {
    fy_diag_cfg settings{};
    fy_diag_cfg_default(&settings);
    settings.fp = nullptr;
    errors_.reset(fy_diag_create(&settings));
    fy_diag_set_collect_errors(errors_.get(), true);
    fy_parse_cfg options{};
    options.flags =
        static_cast<fy_parse_cfg_flags>(FYPCF_QUIET | FYPCF_JSON_NONE | FYPCF_SLOPPY_FLOW_INDENTATION);
    options.diag = errors_.get();
    parser_.reset(fy_parser_create(&options));
    fy_parser_set_string(parser_.get(), source_->text.data(), source_->text.size());
  }
  YamlParser(const YamlParser&) = delete;
  YamlParser& operator=(const YamlParser&) = delete;
  ~YamlParser() { fy_parser_event_free(parser_.get(), event_); }

  YamlNode document() {
    advance();
    if (advance() == FYET_STREAM_END) return {.location = here_};
    advance();
    YamlNode root = node(0);
    advance();
    if (advance() != FYET_STREAM_END) throw InputError(here_, "the file holds more than one YAML document");
    return root;
  }

 private:
  fy_event_type advance() {
    fy_parser_event_free(parser_.get(), event_);
    event_ = fy_parser_parse(parser_.get());
    void* position = nullptr;
    if (const fy_diag_error* error = fy_diag_errors_iterate(errors_.get(), &position)) {
      const Location place = error->line > 0 ? Location{source_, error->line, error->column} : here_;
      throw InputError(place, fmt::format("not valid YAML: {}", error->msg), quoting_hint);
    }
    if (event_ == nullptr) throw InputError(here_, "not valid YAML", quoting_hint);
    if (const fy_mark* mark = fy_event_start_mark(event_)) here_ = location_of(mark);
    return event_->type;
  }

  Location location_of(const fy_mark* mark) const { return {source_, mark->line + 1, mark->column + 1}; }

  YamlNode node(int depth) {
    if (depth > deepest_nesting)
      throw InputError(here_, fmt::format("nested deeper than {} levels", deepest_nesting));
    if (event_->type == FYET_ALIAS) return aliased(depth);
    const bool scalar = event_->type == FYET_SCALAR;
    const bool list = event_->type == FYET_SEQUENCE_START;
    const auto properties = [](const auto& data) { return std::pair(data.anchor, data.tag); };
    const auto [anchor, tag] = scalar ? properties(event_->scalar)
                               : list ? properties(event_->sequence_start)
                                      : properties(event_->mapping_start);
    if (tag != nullptr) {
      throw InputError(location_of(fy_token_start_mark(tag)),
                       "YAML takes this '!' for a tag, and would drop it",
                       "put the expression in quotes, or write 'not'");
    }
    const std::string name = anchor != nullptr ? token_text(anchor) : "";
    YamlNode read{.location = here_};
    if (scalar) {
      read.text = token_text(event_->scalar.value);
      read.quoted =
          event_->scalar.value != nullptr && fy_token_scalar_style(event_->scalar.value) != FYSS_PLAIN;
    } else if (list) {
      read.kind = YamlNode::Kind::list;
      while (advance() != FYET_SEQUENCE_END) read.items.push_back(node(depth + 1));
    } else {
      read_entries(read, depth);
    }
    if (!name.empty()) {
      charge_for_copy(read, depth);
      anchors_[name] = read;
    }
    return read;
  }

  void read_entries(YamlNode& map, int depth) {
    map.kind = YamlNode::Kind::map;
    std::unordered_map<std::string, int> lines;
    std::vector<YamlNode> merged;
    while (advance() != FYET_MAPPING_END) {
      YamlNode key = node(depth + 1);
      if (!key.is_scalar())
        throw InputError(key.location, "YAML reads this as a map inside a key", quoting_hint);
      if (const auto [earlier, fresh] = lines.emplace(key.text, key.location.line); !fresh) {
        throw InputError(key.location,
                         fmt::format("'{}' is given twice, here and on line {}", key.text, earlier->second),
                         "keep one; alternatives are written as a list under one key");
      }
      advance();
      YamlNode value = node(depth + 1);
      if (value.is_scalar() && value.text.empty() && !value.quoted) value.location = key.location;
      if (key.text == "<<" && !key.quoted) {
        std::ranges::copy(value.one_or_many(), std::back_inserter(merged));
      } else {
        map.entries.push_back({std::move(key.text), key.location, std::move(value)});
      }
    }
    for (YamlNode& other : merged) {
      if (!other.is_map()) throw InputError(other.location, "'<<' merges maps only");
      for (YamlEntry& entry : other.entries) {
        if (lines.emplace(entry.key, 0).second) map.entries.push_back(std::move(entry));
      }
    }
  }

  YamlNode aliased(int depth) {
    const std::string name = token_text(event_->alias.anchor);
    const auto anchor = anchors_.find(name);
    if (anchor == anchors_.end())
      throw InputError(here_, fmt::format("no anchor is named '{}'", name), quoting_hint);
    charge_for_copy(anchor->second, depth);
    return anchor->second;
  }

  void charge_for_copy(const YamlNode& original, int depth) {
    aliased_bytes_ += original.text.size();
    if (++aliased_nodes_ > most_aliased_nodes || aliased_bytes_ > most_aliased_bytes ||
        depth > deepest_nesting) {
      throw InputError(here_, fmt::format("aliases expand past the limit of {} nodes, {} MB or {} levels",
                                          most_aliased_nodes, most_aliased_bytes >> 20, deepest_nesting));
    }
    for (const YamlNode& item : original.items) charge_for_copy(item, depth + 1);
    for (const YamlEntry& entry : original.entries) {
      aliased_bytes_ += entry.key.size();
      charge_for_copy(entry.node, depth + 1);
    }
  }

  Source source_;
  std::unique_ptr<fy_diag, decltype(&fy_diag_destroy)> errors_{nullptr, fy_diag_destroy};
  std::unique_ptr<fy_parser, decltype(&fy_parser_destroy)> parser_{nullptr, fy_parser_destroy};
  fy_event* event_ = nullptr;
  Location here_{source_, 1, 1};
  std::map<std::string, YamlNode> anchors_;
  std::size_t aliased_nodes_ = 0;
  std::size_t aliased_bytes_ = 0;
};

}  // namespace

YamlNode parse_yaml(const Source& source) {
  return YamlParser(source).document();
}

}  // namespace misstep
