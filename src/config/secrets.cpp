#include "misstep/config/secrets.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

#include "credentials.hpp"
#include "escapes.hpp"
#include "fields.hpp"
#include "misstep/config/state_names.hpp"
#include "misstep/core/text.hpp"
#include "url.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_shown_bytes = 4000;

void add_unless_common(Masker& masker, std::string_view secret, Masker::Source source) {
  if (!is_too_common_to_mask(secret)) masker.add(secret, source);
}

// A server may echo the token of "Bearer TOKEN", or the password of "Basic …", alone.
void add_with_parts(Masker& masker, std::string_view secret, Masker::Source source) {
  secret = trimmed(secret);
  add_unless_common(masker, secret, source);
  const std::string scheme = lowered(secret.substr(0, secret.find(' ')));
  if (scheme != "bearer" && scheme != "basic" && scheme != "token" && scheme != "apikey") return;
  const std::string_view token = trimmed(secret.substr(scheme.size()));
  add_unless_common(masker, token, source);
  if (const auto pair = scheme == "basic" ? from_base64(token) : std::nullopt) {
    add_unless_common(masker, std::string_view(*pair).substr(pair->find(':') + 1), source);
  }
}

void add_leaves(Masker& masker, const Value& secret, Masker::Source source) {
  if (const auto* items = secret.if_list()) {
    for (const Value& item : *items) add_leaves(masker, item, source);
  } else if (const auto* members = secret.if_object()) {
    for (const auto& member : *members) add_leaves(masker, member.second, source);
  } else if (!secret.is_null()) {
    add_with_parts(masker, to_text(secret), source);
  }
}

Value found_by(const Expression& expression, const ReplyScope& reply) try {
  return expression.evaluate(reply);
} catch (const InputError&) {
  return {};  // a reply of another shape holds no such secret
}

bool names_a_state(const Config& config, const Value& word) {
  return config.state_of_word.contains(folded(to_text(word))) ||
         (config.names && !config.names->states_of(word).empty());
}

void add_cookie(Masker& masker, std::string_view pair) {
  constexpr std::size_t shortest_session_cookie = 8;  // shorter ones hold a language or a theme
  std::string_view value = trimmed(pair.substr(pair.find('=') + 1));
  if (value.size() > 1 && value.starts_with('"') && value.ends_with('"'))
    value = value.substr(1, value.size() - 2);
  if (value.size() < shortest_session_cookie || masker.was_added_lately(value, Masker::Source::traffic))
    return;
  masker.add(value, Masker::Source::traffic);
  masker.add(percent_decoded(value), Masker::Source::traffic);
}

// The target's address is in every request, and is no secret. Its credentials are held apart.
bool is_the_targets_address(const Config& config, const std::string& value) {
  if (!config.origin.empty() && config.origin.find(value) != std::string::npos) return true;
  const std::optional<Url> url = parse_url(value);
  return value == config.endpoint.text ||
         (url && url->credentials.empty() && config.endpoint.text.starts_with(url->origin()) &&
          config.endpoint.text.starts_with(value.substr(0, value.find_last_not_of('/') + 1)));
}

}  // namespace

Secrets::Secrets(const Config& config) : config_(config) {
  const Value::Object* variables = config.environment.if_object();
  if (variables == nullptr) return;
  for (const auto& [name, value] : *variables) {
    const std::string* text = value.if_text();
    if (text == nullptr) continue;
    const auto hidden = std::ranges::find(config.hidden_credentials, name, &HiddenCredential::variable);
    const bool was_written = hidden != config.hidden_credentials.end();
    if (was_written && !hidden->masked_everywhere) continue;
    if ((was_written || is_named_like_a_secret(name)) && text->size() > 2) {
      masker_.add(*text, Masker::Source::config);
      add_unless_common(masker_, percent_decoded(*text), Masker::Source::config);
    } else if (is_the_targets_address(config, *text)) {
      continue;
    }
    add_with_parts(masker_, *text, Masker::Source::config);
    if (name.ends_with("CREDENTIALS"))
      add_with_parts(masker_, "Basic " + to_base64(*text), Masker::Source::config);
  }
}

void Secrets::add(const Value& secret) {
  add_leaves(masker_, secret, Masker::Source::login);
}

void Secrets::learn(const Request& request, const ReplyScope& reply) {
  for (const auto& [name, value] : request.headers) learn_header(name, value);
  for (const auto& [name, value] : reply.reply().headers) learn_header(name, value);
  for (const Expression& expression : config_.secret_expressions)
    add_leaves(masker_, found_by(expression, reply), Masker::Source::traffic);
  for (const Keep& keep : reply.spec().keeps) {
    if (keep.sort == Keep::Sort::plain) continue;
    const Value value = found_by(keep.value, reply);
    if (keep.sort == Keep::Sort::secret) {
      add_leaves(masker_, value, Masker::Source::traffic);
    } else if (keep.sort == Keep::Sort::id) {
      add_leaves(ids_, value, Masker::Source::traffic);
    } else if (!names_a_state(config_, value)) {
      add_leaves(masker_, value, Masker::Source::guess);
    }
  }
}

std::vector<Masker::Stretch> Secrets::credentials_in(std::string_view text) const {
  std::vector<Masker::Stretch> stretches;
  for (const Field& field : fields_of(config_, text)) {
    // The test's own values are known as they were before they were escaped.
    const std::string value = unescaped_views(field.value_in(text)).back().text;
    if (!is_credential(config_, field.secrecy, field.name, value)) continue;
    if (field.secrecy == Secrecy::declared ||
        !(names_a_state(config_, value) || ids_.mask(value) == masked_text))
      stretches.emplace_back(field.begin, field.end);
  }
  return stretches;
}

void Secrets::study(const Request& request, const Reply& reply) const {
  for (const std::string* text : {&request.url, &request.send, &request.body, &reply.body}) study(*text);
  study(show_headers(request.headers));
  study(show_headers(reply.headers));
}

void Secrets::study(std::string_view text) const {
  for (const auto& [begin, end] : credentials_in(text)) {
    const std::string written(text.substr(begin, end - begin));
    const std::string value = to_text(parse_json('"' + written + '"').value_or(written));
    // Several words are more likely a complaint about the password than the password.
    if (is_ordinary(value) || std::ranges::count(value, ' ') > 1) continue;
    add_with_parts(masker_, value, Masker::Source::guess);
    add_unless_common(masker_, percent_decoded(value), Masker::Source::guess);
  }
}

void Secrets::learn_header(std::string_view name, std::string_view value) {
  if (!is_known_credential_header(config_, name)) return;
  if (equal_ignoring_case(name, "set-cookie")) {
    add_cookie(masker_, value.substr(0, value.find(';')));
  } else if (equal_ignoring_case(name, "cookie")) {
    for (const std::string_view pair : split(value, ';')) add_cookie(masker_, pair);
  } else if (!masker_.was_added_lately(value, Masker::Source::traffic)) {
    add_with_parts(masker_, value, Masker::Source::traffic);
  }
}

std::string Secrets::mask(std::string_view text) const {
  return mask(text, text.size());
}

std::string Secrets::mask(std::string_view text, std::size_t most_bytes) const {
  constexpr std::size_t bytes_to_judge_a_cut_value = 256;
  return masker_.mask(text, most_bytes,
                      credentials_in(text.substr(0, most_bytes + bytes_to_judge_a_cut_value)));
}

std::string Secrets::mask_known(std::string_view text) const {
  return masker_.mask(text);
}

bool Secrets::is_secret_even_as_an_id(std::string_view text) const {
  static const RE2 uuid("(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  if (masker_.holds(text, Masker::Source::config) || masker_.holds(text, Masker::Source::traffic) ||
      !credentials_in(text).empty())
    return true;
  std::string rest(text);
  RE2::GlobalReplace(&rest, uuid, " ");
  return masker_.holds(rest, Masker::Source::login);
}

std::string Secrets::show_headers(const Headers& headers) const {
  std::string lines;
  for (const auto& [name, value] : headers) {
    lines += fmt::format("\n{}: {}", name, is_known_credential_header(config_, name) ? masked_text : value);
  }
  return lines;
}

std::string Secrets::show_text(std::string_view text) const {
  const std::string shown = printable(mask(text, most_shown_bytes));
  return text.size() > most_shown_bytes ? fmt::format("{}… ({} bytes in all)", shown, text.size()) : shown;
}

std::string Secrets::show(const Request& request) const {
  if (!request.command.empty()) return show_text("$ " + joined(request.command, " "));
  if (request.close) return "(close the connection)";
  if (config_.endpoint.is_socket()) {
    std::string_view bytes = request.body;
    if (bytes.ends_with('\n') && bytes.size() > 2) bytes.remove_suffix(bytes.ends_with("\r\n") ? 2 : 1);
    if (bytes.empty()) return request.replies == 0 ? "(connect)" : "(wait for a message)";
    return show_text(bytes);
  }
  const std::string head = config_.endpoint.is_http() ? fmt::format("{} {}{}", request.method, request.url,
                                                                    show_headers(request.headers))
                                                      : request.send;
  return show_text(head) + (request.body.empty() ? "" : "\n\n" + show_text(request.body));
}

std::string Secrets::show(const Reply& reply) const {
  if (reply.fate != Fate::answered)
    return show_text("(" + (reply.problem.empty() ? "no reply" : reply.problem) + ")");
  const bool of_a_command = !reply.headers.empty() || (reply.body.empty() && reply.status != 0);
  if (config_.endpoint.is_socket() && !of_a_command) return show_text(reply.body);
  Headers headers = without_plumbing(reply.headers);
  for (auto& [name, value] : headers) {
    // A cut could leave part of a secret that is no longer known for one, so it comes after the masking.
    if (name == "stderr") value = ending_of(mask(value), most_shown_bytes / 2);
  }
  const std::string head = show_text(std::to_string(reply.status) + show_headers(headers));
  return reply.body.empty() ? head : head + (headers.empty() ? " " : "\n\n") + show_text(reply.body);
}

}  // namespace misstep
