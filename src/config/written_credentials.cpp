#include <algorithm>
#include <cctype>
#include <deque>
#include <map>
#include <ranges>
#include <set>

#include "fields.hpp"
#include "misstep/config/role.hpp"
#include "misstep/core/text.hpp"
#include "reading.hpp"
#include "sent_text.hpp"

// Moves the credentials that requests spell out into the environment, so that they are masked and no script
// holds them.
namespace misstep {
namespace {

bool signs_in(Role role) {
  return role <= Role::connect;
}

// Long, with letters and digits, and in one piece: no person made it up.
bool looks_issued(std::string_view value) {
  constexpr std::size_t shortest = 16;
  return value.size() >= shortest && value.find_first_of(" :@") == std::string_view::npos &&
         std::ranges::any_of(value, [](unsigned char letter) { return std::isdigit(letter) != 0; }) &&
         std::ranges::any_of(value, [](unsigned char letter) { return std::isalpha(letter) != 0; });
}

// In a request that signs in, less is enough.
bool serves_to_sign_in(std::string_view name, std::string_view value) {
  const std::string letters = folded(name);
  const auto ends_in = [&](std::string_view ending) { return letters.ends_with(ending); };
  return letters == "secretid" ||
         (!is_too_common_to_mask(value) && !letters.starts_with("idempotency") &&
          (std::ranges::any_of(std::array{"key", "code", "pass", "pin", "signature", "assertion"}, ends_in) ||
           (!is_descriptive(name) &&
            (looks_issued(value) ||
             mentions_any(name, {"passw", "passphrase", "secret", "token", "apikey", "credential"})))));
}

// A password alone, or the answer to a challenge in base64.
bool is_one_word(std::string_view text) {
  return !text.empty() && text.find_first_of(" \r\n&|{[<") == std::string_view::npos &&
         text.find('=') >= text.find_last_not_of('=');
}

bool may_be_a_command(std::string_view word) {
  const auto is_capital = [](unsigned char letter) { return std::isupper(letter) != 0; };
  return word.size() > 1 && (is_ordinary(word) || std::ranges::all_of(word, is_capital));
}

// Where a password begins in a word of a command whose flag does not say what it is.
std::optional<std::size_t> password_in(std::string_view program, std::string_view before,
                                       std::string_view word) {
  const std::size_t colon = word.find(':');
  if (is_one_of(before, {"-u", "--user"}) && colon < word.find("{{") && program.ends_with("curl"))
    return colon + 1;
  if (before == "-a" && program.ends_with("redis-cli")) return 0;
  if (word.starts_with("-p") && (program.ends_with("mysql") || program.ends_with("mariadb"))) return 2;
  return std::nullopt;
}

// A value in a request that is, or may be, a credential.
struct Written {
  SentText* text = nullptr;
  Field field;
  Role role = Role::event;
  Location location;
  bool labelled = true;              // evidence can find it by its name
  std::optional<std::string> value;  // nothing where only a run knows it
  std::vector<Expression> placeholders;
};

class CredentialMover {
 public:
  explicit CredentialMover(ConfigReading& reading) : reading_(reading), config_(reading.config) {}

  void gather(Role role, Requests& requests) {
    for (RequestSpec& spec : requests) {
      role_ = role;
      location_ = spec.location;
      gather_payload(spec);
      for (auto& [name, value] : spec.headers) {
        // One that goes with every request is not what an event is testing.
        const YamlNode* shared = shared_header(name, value);
        role_ = shared != nullptr ? Role::setup : std::max(role, Role::setup);
        location_ = shared != nullptr ? shared->location : spec.location;
        gather_named(name, value, SentText::Syntax::line);
      }
    }
  }

  void move_to_environment() {
    note_what_the_model_supplies();
    for (const auto& [variable, value] : reading_.environment) {
      const bool moved_already =
          std::ranges::count(config_.hidden_credentials, variable, &HiddenCredential::variable) > 0;
      if (moved_already && !is_ordinary(to_text(value)))
        variables_.emplace(to_text(value), variable.substr(variable.find('_') + 1));
    }
    // What the config signs in with stays secret, even where an event sends it too.
    for (const Written& written : written_) {
      if (written.role < Role::create && is_secret(written)) hide(written);
    }
    note_what_events_try();
    for (const Written& written : written_) {
      if (written.role >= Role::create && is_secret(written)) hide(written);
    }
    for (SentText& text : texts_) replace_in(text);
  }

 private:
  const YamlNode* shared_header(const std::string& name, const Template& value) const {
    const YamlNode* headers = given(reading_.top, "headers");
    const YamlNode* shared = headers != nullptr ? headers->find(name) : nullptr;
    return shared != nullptr && shared->text == value.text ? shared : nullptr;
  }

  void add(SentText& text, Field field, bool labelled = true) {
    std::vector<Expression> placeholders = text.placeholders_in(field.begin, field.end);
    std::vector<std::string> constants;
    for (const Expression& placeholder : placeholders) {
      if (auto constant = reading_.constant_text(placeholder)) constants.push_back(std::move(*constant));
    }
    std::optional<std::string> value;
    if (constants.size() == placeholders.size()) value = text.value_of(field.begin, field.end, constants);
    if (field.secrecy == Secrecy::none && signs_in(role_) && value && serves_to_sign_in(field.name, *value))
      field.secrecy = Secrecy::token;
    if (is_one_of(folded(field.name), {"key", "sessionid", "xsessionid"}) && value && looks_issued(*value))
      field.secrecy = Secrecy::token;
    if (field.secrecy == Secrecy::none || field.end == field.begin) return;
    written_.push_back(
        {&text, std::move(field), role_, location_, labelled, std::move(value), std::move(placeholders)});
  }

  template <typename... Source>
  SentText& gather_fields(Source&&... source) {
    SentText& text = texts_.emplace_back(source...);
    for (Field& field : fields_of(config_, text.text(), WantedFields::all)) add(text, std::move(field));
    return text;
  }

  void gather_named(const std::string& name, Template& value, SentText::Syntax syntax, bool labelled = true) {
    SentText& text = gather_fields(value, syntax);
    add(text, {name, secrecy_of(config_, name), 0, text.text().size()}, labelled);
  }

  void gather_lines(Template& lines, SentText::Syntax syntax) {
    SentText& text = gather_fields(lines, syntax);
    const bool is_http = config_.endpoint.is_http();
    for (Field& field : is_http ? std::vector<Field>() : sign_in_operands(text.text())) {
      // An event's "AUTH 1000" may well be about a payment.
      const std::string_view operand = field.value_in(text.text());
      if (role_ <= Role::create || !(is_ordinary(operand) || parse_json(operand))) {
        add(text, std::move(field), false);
      } else {
        repeats_.emplace(&text, std::move(field));
      }
    }
    const std::string_view word = trimmed(text.text());
    if (signs_in(role_) && text.text().starts_with(word) && is_one_word(word) &&
        (is_http || (config_.endpoint.is_socket() && !may_be_a_command(word)))) {
      add(text, {"password", Secrecy::password, 0, word.size()}, false);
    }
  }

  void gather_payload(RequestSpec& spec) {
    if (config_.endpoint.is_http()) {
      gather_fields(spec.send, SentText::Syntax::url);
    } else {
      gather_lines(spec.send,
                   config_.endpoint.is_socket() ? SentText::Syntax::line : SentText::Syntax::plain);
    }
    if (spec.body) gather_lines(*spec.body, SentText::Syntax::plain);
    if (spec.json) gather_fields(*spec.json);
    if (spec.form) {
      for (auto& [name, value] : *spec.form) gather_named(name, value, SentText::Syntax::plain);
    }
    std::string_view before;
    for (Template& word : spec.command) {
      const bool follows_a_flag = before.starts_with("--") && before.find('=') == std::string_view::npos;
      gather_named(std::string(follows_a_flag && !word.text.starts_with('-') ? before : ""), word,
                   SentText::Syntax::plain, false);
      if (const auto begin = password_in(spec.command.front().text, before, word.text)) {
        SentText& text = texts_.back();
        add(text, {"password", Secrecy::token, *begin, text.text().size()}, false);
      }
      before = word.text;
    }
  }

  void note_what_the_model_supplies() {
    TestData& data = config_.test_data;
    std::set<std::string> computed;
    for (const State& state : config_.model->states) data.values.insert(state.name);
    for (const Variable& variable : config_.model->variables) computed.insert(variable.name);
    for (const Event& event : config_.model->events) {
      for (const Argument& argument : event.arguments) {
        if (const auto* choices = std::get_if<Value::List>(&argument.domain)) {
          for (const Value& choice : *choices) data.values.insert(to_text(choice));
        } else {
          computed.insert(argument.name);
        }
      }
    }
    data.fields.insert(computed.begin(), computed.end());
    for (const Written& written : written_) {
      for (const Expression& placeholder : written.placeholders) {
        if (std::ranges::any_of(computed, [&](const std::string& name) { return placeholder.uses(name); }))
          data.fields.insert(written.field.name);
      }
    }
  }

  // Events that differ in the password they send are testing it, as those of a lock-out do.
  void note_what_events_try() {
    std::map<std::string, std::set<std::optional<std::string>>> sent;
    for (const Written& written : written_) {
      if (written.role == Role::event) sent[written.field.name].insert(written.value);
    }
    for (const Written& written : written_) {
      if (written.role != Role::event || !written.value || variables_.contains(*written.value)) continue;
      const bool varies = sent[written.field.name].size() > 1;
      if ((varies && (written.field.secrecy == Secrecy::password || is_ordinary(*written.value))) ||
          mentions_any(*written.value, {"wrong", "invalid", "incorrect", "bogus", "expired"})) {
        config_.test_data.values.insert(*written.value);
      }
    }
  }

  bool is_secret(const Written& written) const {
    if (!written.value) return false;
    if (written.text->is_json_number(written.field.begin) && written.placeholders.empty() &&
        !parse_integer(*written.value)) {
      return false;
    }
    const Secrecy secrecy = signs_in(written.role) ? Secrecy::declared : written.field.secrecy;
    return variables_.contains(*written.value) ||
           is_credential(config_, secrecy, written.field.name, *written.value);
  }

  void hide(const Written& written) {
    const bool in_place = written.labelled && !signs_in(written.role) && is_ordinary(*written.value);
    // One credential has one variable, under however many names it is sent.
    const std::string& name = variables_.emplace(*written.value, written.field.name).first->second;
    auto stand_in = written.text->stand_in_for(written.field.begin, written.field.end, *written.value);
    // What a script asks for goes first, to get the plain name.
    if (stand_in) reading_.hide(name, stand_in->value, written.location, !in_place);
    reading_.hide(name, *written.value, written.location, !in_place);
    if (stand_in) {
      variables_.emplace(stand_in->value, name);
      const bool is_number =
          written.text->is_json_number(written.field.begin) &&
          (written.placeholders.empty() || written.placeholders.front().root().type == Type::integer);
      replacements_[written.text][written.field.begin] = {written.field.end, name, std::move(*stand_in),
                                                          is_number};
    } else {
      reading_.diagnostics.warning(written.location,
                                   "scripts will hold the value of '" + written.field.name +
                                       "', since a variable would not send it as it is written",
                                   "take all of it from {{env.NAME}}");
    }
  }

  struct Replacement {
    std::size_t end = 0;
    std::string name;  // that its variable is named after
    SentText::StandIn stand_in;
    bool is_number = false;
  };
  using Replacements = std::map<std::size_t, Replacement>;  // by where they begin

  // A credential is one under any other name too, unless other text may hold it by chance.
  void add_repeats(SentText& text, Replacements& replacements) const {
    const auto add = [&](std::size_t begin, const std::string& value) {
      const std::size_t end = begin + value.size();
      if (text.is_json_number(begin) || !text.placeholders_in(begin, end).empty()) return;
      if (auto stand_in = text.stand_in_for(begin, end, text.value_of(begin, end));
          stand_in && stand_in->value == value)
        replacements.emplace(begin, Replacement{end, variables_.at(value), std::move(*stand_in)});
    };
    for (auto [each, last] = repeats_.equal_range(&text); each != last; ++each) {
      const std::string value(each->second.value_in(text.text()));
      if (variables_.contains(value)) add(each->second.begin, value);
    }
    constexpr std::size_t shortest_inside_a_word = 8;
    for (const auto& [value, name] : variables_) {
      if (is_ordinary(value) || (value.size() < shortest_inside_a_word && value != text.text())) continue;
      for (std::size_t place = 0; (place = text.text().find(value, place)) != std::string::npos; ++place)
        add(place, value);
    }
  }

  void replace_in(SentText& text) {
    Replacements& replacements = replacements_[&text];
    add_repeats(text, replacements);
    std::size_t covered = 0;  // where two overlap, the one that begins first holds the other
    for (auto each = replacements.begin(); each != replacements.end();) {
      const bool overlaps = each->first < covered;
      if (!overlaps) covered = each->second.end;
      each = overlaps ? replacements.erase(each) : std::next(each);
    }
    for (const auto& [begin, replacement] : replacements | std::views::reverse) {
      const std::string source = reading_.hide(replacement.name, replacement.stand_in.value, {}, false);
      text.replace(begin, replacement.end,
                   *Expression::parse(replacement.is_number ? "int(" + source + ")" : source, {},
                                      reading_.request_names, reading_.diagnostics),
                   replacement.stand_in.is_escaped);
    }
  }

  ConfigReading& reading_;
  Config& config_;
  Role role_ = Role::login;  // of the request that is being gathered
  Location location_;
  std::deque<SentText> texts_;
  std::vector<Written> written_;
  std::multimap<const SentText*, Field> repeats_;  // secret only if they are so elsewhere
  std::map<const SentText*, Replacements> replacements_;
  std::map<std::string, std::string> variables_;  // a credential → what its variable is named after
};

}  // namespace

void hide_written_credentials(ConfigReading& reading) {
  Config& config = reading.config;
  CredentialMover mover(reading);
  for (const auto& [role, requests] : requests_by_role(config)) mover.gather(role, *requests);
  for (EventBinding& event : config.events) mover.gather(Role::event, event.requests);
  mover.move_to_environment();
}

}  // namespace misstep
