#include "reader.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>
#include <re2/re2.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// States are declared in a first pass, so that cells can name states that come later.
class YamlChartReader {
 public:
  explicit YamlChartReader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  Chart read(const YamlNode& document) {
    static const std::vector<std::string> keys{"name",     "start",  "states",  "events", "vars",
                                               "entities", "shared", "aliases", "notes"};
    chart_.location = document.location;
    if (!document.is_map()) {
      throw InputError(document.location, "a model is a map with the key 'states'",
                       "for example: states: {created: {pay: paid}, paid: {}}");
    }
    expect_keys(document, keys, diagnostics_);
    if (const YamlNode* name = document.find("name"))
      chart_.name = expect_text(*name, diagnostics_).value_or("");
    read_declarations(document, chart_, diagnostics_);
    for (const EventId event : chart_.events.ids()) events_.emplace(chart_.events[event].name, event);

    const bool only_events = document.find("states") == nullptr && document.find("start") == nullptr;
    if (!only_events || chart_.events.empty()) declare_region(document, root_place, 0);
    const PlaceNames names(chart_);
    for (const auto& [place, body] : bodies_) read_cells(place, *body, names);
    for (const Start& start : starts_) read_start(start, names);
    read_texts(document, "aliases", &Place::aliases, names);
    read_texts(document, "notes", &Place::notes, names);
    return std::move(chart_);
  }

 private:
  struct Start {
    PlaceId parent;
    std::size_t region;
    const YamlNode* node;
  };

  void declare_region(const YamlNode& holder, PlaceId parent, std::size_t region) {
    const YamlNode* states = holder.find("states");
    if (states != nullptr && !states->is_null() && !expect_map(*states, "'states'", diagnostics_)) return;
    if (states != nullptr) {
      for (const YamlEntry& entry : states->entries) declare_state(entry, parent, region);
    }
    Region& declared = chart_.places[parent].regions[region];
    if (declared.states.empty()) {
      diagnostics_.error(holder.location, "there are no states here",
                         "for example: states: {created: {pay: paid}, paid: {}}");
    } else if (const YamlNode* start = holder.find("start")) {
      starts_.push_back({parent, region, start});
    } else {
      declared.starts = {declared.states.front()};
    }
  }

  void declare_state(const YamlEntry& entry, PlaceId parent, std::size_t region) {
    if (trimmed(entry.key).empty()) diagnostics_.error(entry.location, "a state needs a name");
    const bool every = entry.key == "*";
    const PlaceId place = every ? parent : chart_.add_state(entry.key, entry.location, parent, region);
    if (entry.node.is_null() || !expect_map(entry.node, "a state", diagnostics_)) return;
    bodies_.emplace_back(place, &entry.node);
    const YamlNode* inside = inside_of(entry.node);
    if (inside == nullptr) return;
    if (every) {
      diagnostics_.error(inside->location, "the state \"*\" cannot hold others");
      return;
    }
    declare_inside(*inside, place);
  }

  void declare_inside(const YamlNode& inside, PlaceId place) {
    static const std::vector<std::string> keys{"name", "start", "states", "history"};
    for (const YamlNode& region : inside.one_or_many()) {
      if (!expect_map(region, "a region, with its 'states',", diagnostics_)) continue;
      expect_keys(region, keys, diagnostics_);
      if (const YamlNode* history = region.find("history")) read_history(*history, place);
      chart_.places[place].regions.emplace_back();
      declare_region(region, place, chart_.places[place].regions.size() - 1);
    }
  }

  void read_history(const YamlNode& node, PlaceId place) {
    chart_.places[place].history = expect_history(node, diagnostics_).value_or(History::none);
  }

  void read_start(const Start& start, const PlaceNames& names) {
    Region& region = chart_.places[start.parent].regions[start.region];
    if (start.node->one_or_many().empty()) diagnostics_.error(start.node->location, "'start' names no state");
    for (const YamlNode& node : start.node->one_or_many()) {
      if (!expect_text(node, diagnostics_)) continue;
      std::vector<PlaceId> places = names.find(node.text, region.states.front());
      const auto in_region = [&](PlaceId place) {
        return chart_.places[place].parent == start.parent && chart_.places[place].region == start.region;
      };
      if (std::ranges::none_of(places, in_region)) {
        for (const PlaceId place : region.states) {
          if (chart_.places[place].name == node.text) places = {place};
        }
      }
      if (places.size() == 1 && (in_region(places[0]) || start.parent == root_place)) {
        region.starts.push_back(places[0]);
        continue;
      }
      std::vector<std::string> known;
      known.reserve(region.states.size());
      for (const PlaceId place : region.states) known.push_back(chart_.places[place].name);
      diagnostics_.error(node.location, fmt::format("there is no state '{}' to start in", node.text),
                         suggestion(node.text, known));
    }
    if (region.starts.empty()) region.starts = {region.states.front()};
  }

  void read_cells(PlaceId place, const YamlNode& body, const PlaceNames& names) {
    const bool composite = inside_of(body) != nullptr;
    for (const YamlEntry& entry : body.entries) {
      if (composite && entry.key == "inside") continue;
      if (composite && entry.key == "history" && is_history_setting(entry.node)) {
        read_history(entry.node, place);
      } else if (const auto trigger = read_trigger(entry, composite)) {
        ChartCell cell{*trigger, read_cell(entry.node, place, names, diagnostics_), entry.location};
        if (trigger->kind == Trigger::Kind::timer || trigger->kind == Trigger::Kind::done)
          check_uncalled(cell);
        chart_.places[place].cells.push_back(std::move(cell));
      }
    }
  }

  static bool is_history_setting(const YamlNode& node) {
    return node.is_scalar() && (node.value().if_boolean() || node.text == "deep" || node.text == "shallow");
  }

  // Null where there is no such key, or it is the cell of a declared event named "inside".
  const YamlNode* inside_of(const YamlNode& body) const {
    const YamlNode* inside = body.find("inside");
    if (inside == nullptr || !events_.contains("inside")) return inside;
    const auto is_region = [](const YamlNode& node) { return node.find("states") != nullptr; };
    return std::ranges::any_of(inside->one_or_many(), is_region) ? inside : nullptr;
  }

  void read_texts(const YamlNode& document, std::string_view key, std::vector<std::string> Place::* texts,
                  const PlaceNames& names) {
    const YamlNode* node = document.find(key);
    if (node == nullptr || !expect_map(*node, fmt::format("'{}'", key), diagnostics_)) return;
    for (const YamlEntry& entry : node->entries) {
      const std::vector<PlaceId> places = names.find(entry.key, root_place);
      if (places.empty())
        diagnostics_.error(entry.location, fmt::format("there is no state '{}'", entry.key));
      for (const YamlNode& item : entry.node.one_or_many()) {
        const std::string text = expect_text(item, diagnostics_).value_or("");
        for (const PlaceId place : places) (chart_.places[place].*texts).push_back(text);
      }
    }
  }

  std::optional<Trigger> read_trigger(const YamlEntry& entry, bool composite) {
    static const RE2 like_a_timer(R"((after|within) +[-\d{].*)");
    const std::string& key = entry.key;
    // An event that is declared may have any name, even one that would otherwise be a keyword.
    if (const auto found = events_.find(key); found != events_.end()) return Trigger{.event = found->second};
    if (key == "*") return Trigger{.kind = Trigger::Kind::other_events};
    if (parse_timer(key)) return Trigger{.kind = Trigger::Kind::timer, .timer = key};
    if (key == "when done" && composite) return Trigger{.kind = Trigger::Kind::done};
    if (key == "when done") {
      diagnostics_.error(entry.location, "'when done' needs a state with others 'inside'",
                         "for a state that moves on by itself, write 'within 5s'");
    } else if (RE2::FullMatch(key, like_a_timer)) {
      diagnostics_.error(
          entry.location, fmt::format("'{}' is not a length of time", key.substr(key.find(' ') + 1)),
          "write 250ms, 5s, 30m, 2h or {{ttl}}s; if it is an event, declare it under 'events'");
    } else if (trimmed(key).empty()) {
      diagnostics_.error(entry.location, "an event needs a name");
    } else {
      const EventId event = chart_.events.add({.name = key, .location = entry.location});
      events_.emplace(key, event);
      return Trigger{.event = event};
    }
    return std::nullopt;
  }

  void check_uncalled(const ChartCell& cell) {
    for (const Alternative& alternative : cell.alternatives) {
      if (alternative.effect != Effect::refuse && alternative.effect != Effect::skip &&
          alternative.then.empty() && alternative.interrupted.empty()) {
        continue;
      }
      diagnostics_.error(
          alternative.location,
          fmt::format("'{}' is not sent, so it cannot be refused, skipped, slow or interrupted",
                      chart_.spelling(cell.trigger)),
          "write {} where nothing happens");
    }
  }

  Diagnostics& diagnostics_;
  Chart chart_;
  std::unordered_map<std::string, EventId> events_;
  std::vector<std::pair<PlaceId, const YamlNode*>> bodies_;
  std::vector<Start> starts_;
};

}  // namespace

Chart read_yaml_chart(const YamlNode& document, Diagnostics& diagnostics) {
  return YamlChartReader(diagnostics).read(document);
}

}  // namespace misstep
