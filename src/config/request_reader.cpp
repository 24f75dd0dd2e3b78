#include "request_reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "document.hpp"
#include "misstep/core/text.hpp"
#include "origin.hpp"

namespace misstep {
namespace {

constexpr std::int64_t most_replies = 1000;

// Why a key means nothing in this request. Empty where it fits.
std::string misfit(std::string_view key, const RequestPlace& place, const ConfigReading& reading) {
  const Endpoint& endpoint = reading.config.endpoint;
  const bool sends = is_one_of(key, {"send", "json", "form", "body", "hex", "headers"});
  const bool for_sockets = is_one_of(key, {"frame", "replies", "close"});
  if (is_one_of(key, {"race", "interrupt", "weight"}) && place.role != Role::event)
    return "only an event has it";
  if (key == "limits" && place.role != Role::gauges) return "only 'gauges' has it";
  if (key == "read" && !is_one_of(to_text(place.role), {"events", "observe", "create", "gauges"})) {
    return "this reply is not compared with the model; use 'keep', 'accepted' or 'until'";
  }
  if (place.role == Role::greeting && (sends || key == "command"))
    return "a greeting is only read; use 'connect'";
  if (given(*place.node, "command") != nullptr)
    return sends || for_sockets ? "a 'command' sends nothing" : "";
  if (const YamlNode* close = given(*place.node, "close");
      sends && close != nullptr && close->value() == Value(true)) {
    return "'close' sends nothing; write a list of two requests";
  }
  if (!reading.target_known) return {};
  if (for_sockets && !endpoint.is_socket()) return "the target is not a socket";
  if (is_one_of(key, {"form", "headers"}) && endpoint.is_socket()) return "the target does not speak HTTP";
  if (is_one_of(key, {"form", "body", "hex"}) && endpoint.scheme == Endpoint::Scheme::exec)
    return "a driver takes 'send' and 'json'";
  return {};
}

void apply_edit(HeaderEdits& headers, const HeaderEdits::value_type& edit) {
  std::erase_if(headers, [&](const auto& header) { return equal_ignoring_case(header.first, edit.first); });
  headers.push_back(edit);
}

bool can_be_refused(const Model& model, EventId event) {
  return model.states.empty() || std::ranges::any_of(model.states.ids(), [&](StateId state) {
           return kind_of_cell(model, state, event) == CellKind::invalid ||
                  std::ranges::any_of(model.cell(state, event), [&](TransitionId id) {
                    return !model.transitions[id].guard.empty() ||
                           model.transitions[id].effect == Effect::refuse;
                  });
         });
}

void warn_of_idle_read(Diagnostics& diagnostics, const YamlNode& request, Role role, bool is_last) {
  const YamlNode* read = given(request, "read");
  if (read == nullptr || read->entries.empty()) return;
  if (role == Role::create) {
    diagnostics.warning(
        read->location, "'read' has no effect: the reply to 'create' is not compared with the model",
        "to check a new entity, use 'observe', or 'accepted' as in: accepted: json.state == 'new'");
  } else if (role == Role::event && !is_last) {
    diagnostics.warning(read->location, "this 'read' counts only when its request is refused",
                        "otherwise only the last reply of the list is judged; read there, or in 'observe'");
  }
}

}  // namespace

RequestReader::RequestReader(ConfigReading& reading, const Availability& availability)
    : reading_(reading), availability_(availability), rules_(reading) {
  if (!reading.target_credentials.empty()) {
    const std::string basic = fmt::format("Basic {{{{base64({})}}}}", reading.target_credentials);
    apply_edit(shared_headers_,
               {"Authorization", Template::parse(basic, {}, reading.request_names, reading.diagnostics)});
  }
  if (const YamlNode* headers = given(reading.top, "headers")) {
    for (const auto& header : read_headers(reading, *headers)) apply_edit(shared_headers_, header);
  }
  if (const YamlNode* frame = given(reading.top, "frame")) {
    shared_frame_ = read_frame(*frame, reading.diagnostics).value_or(Frame());
  }
}

void RequestReader::check_keys(const RequestPlace& place) {
  static const std::vector<std::string> keys{
      "send", "json",    "form",  "body",     "headers",   "hex",    "command", "keep",  "expired",
      "busy", "unknown", "error", "accepted", "refused",   "read",   "timeout", "frame", "until",
      "via",  "replies", "close", "race",     "interrupt", "weight", "limits"};
  expect_keys(*place.node, keys, reading_.diagnostics);
  const YamlEntry* body = nullptr;
  for (const YamlEntry& entry : place.node->entries) {
    if (entry.node.is_null()) continue;
    std::string why = misfit(entry.key, place, reading_);
    if (is_one_of(entry.key, {"json", "form", "body"}) ||
        (entry.key == "hex" && !reading_.config.endpoint.is_socket())) {
      if (body != nullptr) why = fmt::format("the request already has '{}'", body->key);
      body = &entry;
    }
    if (!why.empty())
      reading_.diagnostics.error(entry.location, fmt::format("'{}' cannot be used here", entry.key), why);
  }
}

void RequestReader::read_options(const YamlNode& node, RequestSpec& spec) {
  Diagnostics& diagnostics = reading_.diagnostics;
  if (const auto* timeout = given(node, "timeout"))
    spec.timeout = read_timeout(*timeout, diagnostics).value_or(spec.timeout);
  if (const auto* frame = given(node, "frame"))
    spec.frame = read_frame(*frame, diagnostics).value_or(spec.frame);
  if (const auto* close = given(node, "close"))
    spec.close = expect_boolean(*close, diagnostics).value_or(false);
  if (const auto* replies = given(node, "replies")) {
    spec.replies = static_cast<int>(expect_integer(*replies, 0, most_replies, diagnostics).value_or(1));
  }
  if (const auto* via = given(node, "via")) {
    std::vector<std::string>& actors = reading_.config.actors;
    const std::string name = expect_text(*via, diagnostics).value_or("");
    spec.via = static_cast<std::size_t>(std::ranges::find(actors, name) - actors.begin());
    if (spec.via == actors.size()) actors.push_back(name);
  }
}

NamedTemplates RequestReader::headers_for(const RequestPlace& place, const RequestSpec& spec) {
  HeaderEdits edits;
  if (spec.json && reading_.config.endpoint.is_http())
    apply_edit(edits, {"Content-Type", Template::constant("application/json")});
  if (spec.form) apply_edit(edits, {"Content-Type", Template::constant("application/x-www-form-urlencoded")});
  const auto lacks_a_value = [&](const Template::Part& part) {
    return part.placeholder && availability_.lack(*part.placeholder, place);
  };
  const bool leaves = leaves_the_target(reading_, spec);
  for (const auto& header : shared_headers_) {
    if (leaves && header.second && carries_a_credential(reading_, header.first, *header.second)) continue;
    if (!header.second || std::ranges::none_of(header.second->parts, lacks_a_value))
      apply_edit(edits, header);
  }
  if (const YamlNode* own = given(*place.node, "headers")) {
    for (const auto& header : read_headers(reading_, *own)) apply_edit(edits, header);
  }
  NamedTemplates headers;
  for (auto& [name, value] : edits) {
    if (value) headers.emplace_back(name, std::move(*value));
  }
  return headers;
}

void RequestReader::check_socket_telling(const RequestPlace& place, const RequestSpec& spec) {
  if (!spec.command.empty() || spec.close || spec.replies == 0) return;
  const auto has_telling = [](const YamlNode& node) {
    return given(node, "accepted") != nullptr || given(node, "refused") != nullptr;
  };
  const bool reads_say_all = !spec.reads.empty() && std::ranges::none_of(place.events, [&](EventId event) {
    return can_be_refused(*reading_.config.model, event);
  });
  if (has_telling(reading_.top) || has_telling(*place.node) || reads_say_all) return;
  reading_.diagnostics.error(
      spec.location, "nothing says whether a socket's reply accepts or refuses this event",
      "add 'accepted' or 'refused', here or at the top level, as in: accepted: matches('^OK')");
}

RequestSpec RequestReader::read_one(const RequestPlace& place) {
  Endpoint& endpoint = reading_.config.endpoint;
  RequestSpec spec{
      .location = place.node->location, .timeout = reading_.config.timeout, .frame = shared_frame_};
  check_keys(place);
  read_options(*place.node, spec);
  read_payload(reading_, place, spec);
  if (!endpoint.is_socket() && spec.command.empty()) spec.headers = headers_for(place, spec);
  rules_.read(place, spec);
  const Model& model = *reading_.config.model;
  for (const VariableId variable : model.variables.ids()) {
    if (spec.uses(model.variables[variable].name)) spec.variables.push_back(variable);
  }
  for (const Expression* placeholder : spec.placeholders()) {
    if (auto lack = availability_.lack(*placeholder, place)) reading_.diagnostics.add(std::move(*lack));
  }
  if (!spec.command.empty()) {
    if (endpoint.folder.empty()) endpoint.folder = std::filesystem::absolute(folder_of(spec.location) / ".");
  } else if (endpoint.is_socket()) {
    const bool sends = !spec.send.text.empty() || spec.hex || spec.json || spec.body;
    spec.awaits_push = !sends && !spec.close && spec.replies > 0 && place.role != Role::greeting;
    endpoint.reads_pushed = endpoint.reads_pushed || spec.awaits_push;
    if ((spec.uses("status") && spec.frame.kind != Frame::Kind::smtp) || spec.uses("header")) {
      reading_.diagnostics.error(spec.location, "this socket's reply has no 'status' and no 'header'",
                                 "read it with body, json, match() or matches()");
    }
  }
  return spec;
}

Requests RequestReader::read(const YamlNode& node, Role role, std::span<const EventId> events) {
  Requests requests;
  for (const YamlNode& item : node.one_or_many()) {
    requests.push_back(read_one({role, &item, events}));
    warn_of_idle_read(reading_.diagnostics, item, role, &item == &node.one_or_many().back());
  }
  if (role == Role::event && requests.empty())
    reading_.diagnostics.error(node.location, "an event needs a request");
  if (role == Role::event && !requests.empty() && reading_.config.endpoint.is_socket()) {
    check_socket_telling({role, &node.one_or_many().back(), events}, requests.back());
  }
  return requests;
}

}  // namespace misstep
