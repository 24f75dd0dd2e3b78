#include "casebook.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "misstep/campaign/abilities.hpp"
#include "misstep/report/run_folder.hpp"
#include "misstep/reproduce/script.hpp"

namespace misstep {
namespace {

// Whether the items of `lead_up` come in order among `touched`; gives what follows them.
std::optional<std::span<const Cause>> after_lead_up(std::span<const Cause> touched,
                                                    std::span<const ItemId> lead_up) {
  for (const ItemId item : lead_up) {
    const auto found = std::ranges::find(touched, item, &Cause::item);
    if (found == touched.end()) return std::nullopt;
    touched = {found + 1, touched.end()};
  }
  return touched;
}

bool holds_cause(std::span<const Cause> touched, const Cause& cause) {
  const auto rest = after_lead_up(touched, cause.lead_up);
  return rest && std::ranges::any_of(*rest, [&](const Cause& step) {
           return step.item == cause.item && (cause.kind == Step::Kind::call || step.kind == cause.kind);
         });
}

}  // namespace

Casebook::Casebook(const Config& config, std::filesystem::path folder)
    : config_(config), delayed_(abilities_of(config).visibility.delayed), folder_(std::move(folder)) {}

Case* Casebook::match(const Trial& trial, bool closed_only) {
  const bool plain = is_plain(trial.steps);
  for (Case& each : cases_) {
    if ((each.closed || !closed_only) &&
        (each.trial.signature == trial.signature || std::ranges::count(each.aliases, trial.signature) > 0 ||
         (!plain && std::ranges::count(each.special_aliases, trial.signature) > 0))) {
      return &each;
    }
  }
  // Where a wrong step shows at once, a sequence that got past a cause did not fail of it.
  const std::vector<Cause> touched =
      cases_.empty() ? std::vector<Cause>() : items_touched(*config_.model, trial);
  for (Case& each : cases_) {
    if (each.cause && (delayed_ || !plain || each.cause->kind != Step::Kind::call) &&
        holds_cause(touched, *each.cause))
      return &each;
  }
  return nullptr;
}

Case* Casebook::match_lead_up(const Conviction& conviction) {
  if (!conviction.cause || conviction.cause->lead_up.empty()) return nullptr;
  const std::vector<Cause> touched = items_touched(*config_.model, conviction.trial);
  for (Case& each : cases_) {
    if (each.cause && !each.cause->lead_up.empty() &&
        each.trial.signature.kind == conviction.trial.signature.kind &&
        after_lead_up(std::span(touched).first(touched.size() - 1), each.cause->lead_up)) {
      return &each;
    }
  }
  return nullptr;
}

Case* Casebook::match_events(const Conviction& conviction) {
  const Trial& trial = conviction.trial;
  if (!conviction.cause || conviction.cause->lead_up.empty() || !is_plain(trial.steps)) return nullptr;
  for (Case& each : cases_) {
    if (!each.cause || each.cause->lead_up.empty() || each.trial.signature.kind != trial.signature.kind ||
        each.trial.steps.back() != trial.steps.back())
      continue;
    auto wanted = each.trial.steps.begin();
    for (const Step& step : trial.steps)
      wanted += wanted != each.trial.steps.end() && *wanted == step ? 1 : 0;
    if (wanted == each.trial.steps.end()) return &each;
  }
  return nullptr;
}

Case& Casebook::open(Trial trial) {
  return cases_.emplace_back(Case{.trial = std::move(trial)});
}

void Casebook::file(Case& filed, Finding finding) {
  const std::string stem = finding.id;
  const auto is_taken = [&](const Case& other) {
    return &other != &filed && other.finding && other.finding->id == finding.id;
  };
  for (int number = 2; std::ranges::any_of(cases_, is_taken); ++number)
    finding.id = fmt::format("{}-{}", stem, number);
  if (filed.finding) {
    finding.seen = filed.finding->seen;
    finding.first_seen = filed.finding->first_seen;
  }
  finding.known = filed.known;
  if (!filed.trial.steps.empty() && !folder_.empty()) attach_script(finding, config_, filed.trial.steps);
  const Case before{.finding = std::exchange(filed.finding, std::move(finding))};
  filed.saved = false;
  try {
    save(false);
    if (before.finding && before.finding->id != filed.finding->id) remove_files(before);
  } catch (const std::system_error& error) {
    spdlog::warn("{}; it will be tried again", error.what());
  }
}

void Casebook::count_again(Case& seen, std::uint64_t times) {
  seen.finding->seen += times;
  seen.finding->last_seen = timestamp_now();
}

void Casebook::drop(Case& dropped) {
  remove_files(dropped);
  cases_.remove_if([&](const Case& each) { return &each == &dropped; });
}

void Casebook::remove_files(const Case& removed) const try {
  if (removed.finding && !folder_.empty()) remove_finding(folder_, *removed.finding);
} catch (const std::system_error& error) {
  spdlog::warn("{}", error.what());
}

void Casebook::save(bool counts_too) {
  for (Case& each : cases_) {
    if (folder_.empty() || !each.finding || (each.saved && !counts_too)) continue;
    write_finding(folder_, *each.finding, std::filesystem::absolute(config_.path).lexically_normal());
    each.saved = true;
  }
}

std::vector<Finding> Casebook::findings() const {
  std::vector<Finding> all;
  for (const bool closed : {true, false}) {
    for (const Case& each : cases_) {
      if (each.finding && each.closed == closed) all.push_back(*each.finding);
    }
  }
  return all;
}

std::size_t Casebook::closed_count() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(cases_, [](const Case& each) { return each.closed && !each.known; }));
}

}  // namespace misstep
