#include <array>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "request_functions.hpp"
#include "shell.hpp"

// What render() does, as lines of bash.
namespace misstep {
namespace {

void add_placeholder(ShellWord& word, const Expression& placeholder, const Translation& translation) {
  if (const std::optional<Value> value = translation.constant(placeholder))
    return word.add_text(to_text(*value));
  word.add_expansion(translation.as_text(placeholder));
}

// `encoder` is a function of runtime/http.sh.
void add_encoded(ShellWord& word, const Expression& placeholder, const Translation& translation,
                 std::string_view encoder) {
  const std::optional<Value> value = translation.constant(placeholder);
  if (value && encoder != "on_target") return word.add_text(percent_encoded(to_text(*value)));
  ShellWord operand;
  add_placeholder(operand, placeholder, translation);
  word.add_expansion(fmt::format("$({} {})", encoder, operand.spelled()));
}

std::string word_for(const Template& text, const Translation& translation) {
  ShellWord word;
  for (const Template::Part& part : text.parts) {
    word.add_text(part.literal);
    if (part.placeholder) add_placeholder(word, *part.placeholder, translation);
  }
  return word.spelled();
}

std::string word_for_url(const Template& path, const Translation& translation) {
  ShellWord word;
  const std::string& opening = path.parts.front().literal;
  if (opening.starts_with('/') || opening.starts_with('?')) word.add_expansion("$TARGET");
  bool in_query = false;
  for (const Template::Part& part : path.parts) {
    word.add_text(part.literal);
    in_query = in_query || part.literal.find('?') != std::string::npos;
    const bool opens = opening.empty() && &part == path.parts.data();
    const std::string_view encoder = opens ? "on_target" : in_query ? "encoded" : "segment";
    if (part.is_escaped) {
      add_placeholder(word, *part.placeholder, translation);
    } else if (part.placeholder) {
      add_encoded(word, *part.placeholder, translation, encoder);
    }
  }
  return word.spelled();
}

std::string word_for_json(const JsonTemplate& json, const Translation& translation) {
  ShellWord word;
  for (const JsonTemplate::Part& part : json.parts) {
    word.add_text(part.literal);
    if (!part.placeholder) continue;
    if (const std::optional<Value> value = translation.constant(*part.placeholder)) {
      const std::string text = to_json(part.inside_string ? to_text(*value) : *value);
      word.add_text(part.inside_string ? text.substr(1, text.size() - 2) : text);
    } else {
      word.add_expansion(translation.as_json(*part.placeholder, part.inside_string));
    }
  }
  return word.spelled();
}

std::string word_for_form(const NamedTemplates& fields, const Translation& translation) {
  ShellWord word;
  for (const auto& [name, text] : fields) {
    if (name.empty()) {
      const std::string all = translation.as_jq(*text.sole_placeholder()) +
                              R"jq( | to_entries | map(@uri "\(.key)=\(.value | text)") | join("&"))jq";
      word.add_expansion(fmt::format("$(evaluate {})", shell_quoted(all)));
      continue;
    }
    word.add_text((&text == &fields.front().second ? "" : "&") + percent_encoded(name) + "=");
    for (const Template::Part& part : text.parts) {
      word.add_text(percent_encoded(part.literal));
      if (part.placeholder) add_encoded(word, *part.placeholder, translation, "encoded");
    }
  }
  return word.spelled();
}

// A word of bash cannot hold a NUL, so each is a line of its own.
std::string lines_for_bytes(const Template& text, const Translation& translation) {
  std::string lines;
  Template rest;
  for (const Template::Part& part : text.parts) {
    const std::vector<std::string_view> pieces = split(part.literal, '\0');
    for (const std::string_view piece : std::span(pieces).first(pieces.size() - 1)) {
      rest.parts.push_back({std::string(piece)});
      lines += fmt::format("  body {}\n  hex 00\n", word_for(std::exchange(rest, {}), translation));
    }
    rest.parts.push_back({std::string(pieces.back()), part.placeholder});
  }
  return rest.parts.empty() ? lines : lines + fmt::format("  body {}\n", word_for(rest, translation));
}

std::string lines_for_body(const RequestSpec& spec, bool on_socket, const Translation& translation) {
  std::string lines;
  if (spec.hex) lines += fmt::format("  hex {}\n", word_for(*spec.hex, translation));
  if (on_socket) lines += lines_for_bytes(spec.send, translation);
  const bool ends_a_line = on_socket && !spec.frame_has_length();
  if (spec.json)
    lines +=
        fmt::format("  body {}{}\n", word_for_json(*spec.json, translation), ends_a_line ? "$'\\n'" : "");
  if (spec.form) lines += fmt::format("  body {}\n", word_for_form(*spec.form, translation));
  if (spec.body) lines += lines_for_bytes(*spec.body, translation);
  return lines;
}

std::string line_for_socket(const RequestSpec& spec, const Endpoint& endpoint) {
  static constexpr std::array<std::string_view, 6> frames{"line", "smtp", "resp", "u16", "u32", "regex"};
  if (spec.close) return "  hang_up\n";
  if (spec.frame.kind == Frame::Kind::smtp && !endpoint.reads_pushed) {
    return fmt::format("  exchange {} smtp final\n", spec.replies);
  }
  const bool is_regex = spec.frame.kind == Frame::Kind::regex;
  return fmt::format(
      "  exchange {} {}{}\n", spec.replies, frames[static_cast<std::size_t>(spec.frame.kind)],
      is_regex ? fmt::format(" {} {}", shell_quoted(spec.frame.regex), shell_quoted(spec.frame.trailer))
               : "");
}

}  // namespace

std::string sending_lines(const RequestSpec& spec, const Config& config, const Translation& translation) {
  std::string lines;
  if (spec.timeout != config.timeout) lines += fmt::format("  timeout={}\n", spec.timeout.count());
  if (spec.via != 0) lines += fmt::format("  via={}\n", spec.via);
  if (!spec.command.empty()) {
    lines += "  program";
    for (const Template& word : spec.command) lines += " " + word_for(word, translation);
    return lines + "\n";
  }
  for (const auto& [name, value] : spec.headers) {
    lines += fmt::format("  header {} {}\n", shell_quoted(name), word_for(value, translation));
  }
  lines += lines_for_body(spec, config.endpoint.is_socket(), translation);
  if (config.endpoint.is_socket()) return lines + line_for_socket(spec, config.endpoint);
  if (!config.endpoint.is_http())
    return lines + fmt::format("  drive {}\n", word_for(spec.send, translation));
  return lines + fmt::format("  http {} {}\n", word_for(spec.method, translation),
                             word_for_url(spec.send, translation));
}

}  // namespace misstep
