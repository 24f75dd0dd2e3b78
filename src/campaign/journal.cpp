#include "journal.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "misstep/core/files.hpp"

namespace misstep {
namespace {

// A query is where an access token goes, and a path or a line is where an id does.
bool names_entity_by(const Template& send, const std::string& kept) {
  for (const Template::Part& part : send.parts) {
    if (part.literal.find('?') != std::string::npos) return false;
    if (part.placeholder && part.placeholder->uses(kept)) return true;
  }
  return false;
}

}  // namespace

Journal::Journal(const Executor& executor, std::filesystem::path path)
    : executor_(executor), path_(std::move(path)) {
  const Config& config = executor.config();
  for (const KeptId id : config.kept_names.ids()) {
    const auto needs_it = [&](const RequestSpec& spec) { return spec.uses(config.kept_names[id]); };
    if (std::ranges::any_of(config.cleanup, needs_it) || std::ranges::any_of(config.teardown, needs_it) ||
        std::ranges::any_of(config.connect, needs_it)) {
      needed_.push_back(id);
    }
    const auto names_by_it = [&](const RequestSpec& spec) {
      return names_entity_by(spec.send, config.kept_names[id]);
    };
    if (std::ranges::any_of(config.cleanup, names_by_it) || std::ranges::any_of(config.teardown, names_by_it))
      ids_.push_back(id);
  }
  if (path_.empty()) return;
  read();
  rewrite();
}

Journal::~Journal() {
  std::error_code ignored;
  if (entries_.empty()) std::filesystem::remove(path_, ignored);
}

bool Journal::must_withhold(KeptId name, const Value& value) const {
  const Secrets& secrets = executor_.secrets();
  const std::string text = to_text(value);
  return std::ranges::count(ids_, name) > 0 ? secrets.is_secret_even_as_an_id(text)
                                            : secrets.mask(text) != text;
}

Value Journal::value_of(const Identity& identity, bool& withheld) const {
  Value::Object kept;
  for (const KeptId id : needed_) {
    if (identity.kept[id].is_null()) continue;
    if (must_withhold(id, identity.kept[id])) {
      withheld = true;
    } else {
      kept.emplace_back(executor_.config().kept_names[id], identity.kept[id]);
    }
  }
  return Value::Object{{"unique", identity.unique},
                       {"serial", identity.serial},
                       {"pooled", identity.pooled},
                       {"kept", std::move(kept)}};
}

Identity Journal::identity_of(const Value& value) const {
  Identity identity{to_text(value["unique"]),
                    static_cast<std::int64_t>(value["serial"].number().value_or(0)),
                    to_text(value["pooled"]),
                    {}};
  for (const std::string& name : executor_.config().kept_names) identity.kept.add(value["kept"][name]);
  return identity;
}

std::string Journal::line_of(const Entry& entry) const {
  bool withheld = entry.lacks_a_secret;
  Value::List entities;
  for (const Identity& entity : entry.belongings.entities) entities.push_back(value_of(entity, withheld));
  Value::Object line{{"sequence", value_of(entry.belongings.sequence, withheld)},
                     {"entities", std::move(entities)}};
  if (withheld) line.emplace_back("withheld", true);
  return to_json(std::move(line)) + "\n";
}

// A line that a crash or a full disk cut short is no JSON, and is passed over.
void Journal::read() {
  std::ifstream file(path_);
  for (std::string text; std::getline(file, text);) {
    const Value line = parse_json(text).value_or(Value());
    if (const std::string* gone = line["gone"].if_text()) entries_.erase(*gone);
    if (line["entities"].if_list() == nullptr) continue;
    Entry entry{{identity_of(line["sequence"]), {}}, 1, line["withheld"] == Value(true)};
    for (const Value& entity : *line["entities"].if_list())
      entry.belongings.entities.push_back(identity_of(entity));
    entries_[entry.belongings.sequence.unique] = entry;
  }
  leftover_count_ = entries_.size();
}

void Journal::rewrite() try {
  std::string text;
  for (const auto& [word, entry] : entries_) text += line_of(entry);
  bytes_appended_ = 0;
  file_.close();
  replace_file(path_, text);
  file_.open(path_, std::ios::app);
} catch (const std::system_error& error) {
  spdlog::debug("{}", error.what());
}

void Journal::append(const std::string& line) {
  constexpr std::size_t most_appended = 1 << 20;
  constexpr std::size_t retry_after_bytes = 1 << 14;
  if (path_.empty()) return;
  file_ << line << std::flush;
  bytes_appended_ += line.size();
  if (bytes_appended_ > (file_ ? most_appended : retry_after_bytes)) rewrite();
}

void Journal::record(const Belongings& belongings) {
  const auto is_alike = [&](const Identity& one, const Identity& other) {
    return std::ranges::all_of(needed_, [&](KeptId name) { return one.kept[name] == other.kept[name]; });
  };
  const auto [place, is_new] = entries_.try_emplace(belongings.sequence.unique);
  Belongings& known = place->second.belongings;
  if (!is_new && is_alike(known.sequence, belongings.sequence) &&
      std::ranges::equal(known.entities, belongings.entities, is_alike))
    return;
  known = belongings;
  if (!path_.empty()) append(line_of(place->second));
}

void Journal::release(const Belongings& belongings, bool cleaned) {
  const std::string& word = belongings.sequence.unique;
  // Cleaning up passes over a request that lacks a value, taking it that nothing was made.
  const auto known = entries_.find(word);
  if (!cleaned || (known != entries_.end() && known->second.lacks_a_secret)) {
    record(belongings);
    if (entries_[word].tries++ > 0) return;
    ++leftover_count_;
    ++failures_in_a_row_;
  } else if (const auto entry = entries_.extract(word)) {
    leftover_count_ -= entry.mapped().tries > 0 ? 1 : 0;
    failures_in_a_row_ = 0;
    append("{\"gone\":" + to_json(word) + "}\n");
  }
}

std::vector<Belongings> Journal::leftovers(int most_tries) const {
  std::vector<Belongings> all;
  for (const auto& [word, entry] : entries_) {
    if (entry.tries > 0 && entry.tries < most_tries) all.push_back(entry.belongings);
  }
  return all;
}

}  // namespace misstep
