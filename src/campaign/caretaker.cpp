#include "caretaker.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "evidence.hpp"

namespace misstep {
namespace {

bool needs_cleaning(const Config& config) {
  return !config.cleanup.empty() || !config.teardown.empty();
}

std::string never_finds_anything(std::uint64_t times) {
  return fmt::format(
      "'cleanup' has never been accepted, and was told {} times that nothing is there; check its URL", times);
}

}  // namespace

Caretaker::Caretaker(Executor& executor, Bookkeeper& books, const CampaignOptions& options)
    : executor_(executor),
      books_(books),
      options_(options),
      journal_(executor, needs_cleaning(executor.config()) && !options.folder.empty()
                             ? options.folder / journal_name
                             : "") {
  if (needs_cleaning(executor.config())) executor.set_ledger(&journal_);
}

Caretaker::~Caretaker() {
  executor_.set_ledger(nullptr);
}

std::string Caretaker::why_overwhelmed() const {
  constexpr std::size_t most_in_a_row = 100;
  constexpr std::size_t most_leftovers = 1000;
  if (executor_.cleanups_in_vain() >= most_in_a_row)
    return never_finds_anything(executor_.cleanups_in_vain());
  if (journal_.failures_in_a_row() < most_in_a_row && leftover_count() < most_leftovers) return {};
  return fmt::format("{} entities could not be cleaned up", leftover_count());
}

void Caretaker::write_notes() {
  if (executor_.cleanups_in_vain() > 0 && books_.result().trouble.empty())
    books_.note(never_finds_anything(executor_.cleanups_in_vain()) + ".");
}

Task<> Caretaker::sweep() {
  constexpr int most_tries = 4;
  std::vector<Belongings> leftovers = journal_.leftovers(most_tries);
  std::vector<Task<>> sweepers;
  while (sweepers.size() < std::min(leftovers.size(), executor_.config().jobs))
    sweepers.push_back(sweep_from(leftovers));
  co_await when_all(std::move(sweepers));
}

Task<> Caretaker::sweep_from(std::vector<Belongings>& leftovers) {
  while (!leftovers.empty()) {
    const Belongings belongings = std::move(leftovers.back());
    leftovers.pop_back();
    const bool cleaned = co_await executor_.clean_up(belongings);
    journal_.release(belongings, cleaned);
  }
}

Task<> Caretaker::watch(Stop& stop) {
  using namespace std::chrono_literals;
  const Config& config = executor_.config();
  // Where names are used again, a leftover's name may by now be another sequence's.
  const auto has_own_name = [](const RequestSpec& spec) {
    return !spec.keeps.empty() || spec.uses("unique") || spec.uses("serial");
  };
  const bool may_sweep = config.pool.empty() && (std::ranges::any_of(config.create, has_own_name) ||
                                                 std::ranges::any_of(config.cleanup, has_own_name));
  Instant next_sweep = executor_.loop().now() + 30s;
  while (!stop.requested()) {
    if (!config.gauges.empty() && !executor_.link().is_down()) co_await read_gauges();
    if (may_sweep && executor_.loop().now() >= next_sweep && !executor_.link().is_down()) {
      co_await sweep();
      next_sweep = executor_.loop().now() + 30s;
    }
    co_await stop.sleep_until(executor_.loop().now() +
                              std::clamp<Duration>(books_.running_for() / 200, 1s, 30s));
  }
}

Task<> Caretaker::read_gauges() {
  std::vector<Exchange> exchanges;
  const std::map<std::string, double> values = co_await executor_.read_gauges(exchanges);
  books_.charts().set_gauges(values);
  Casebook& casebook = books_.casebook();
  for (const GaugeLimit& limit : executor_.config().limits) {
    const auto value = values.find(limit.gauge);
    if (value == values.end() || value->second <= limit.most) continue;
    const auto is_this_gauge = [&](const auto& finding) {
      return finding.kind == FaultKind::over_limit && finding.event == limit.gauge;
    };
    const auto earlier = std::ranges::find_if(
        casebook.cases(), [&](const Case& each) { return each.finding && is_this_gauge(*each.finding); });
    if (earlier != casebook.cases().end()) {
      casebook.count_again(*earlier);
      continue;
    }
    Case& over = casebook.open({.signature = {FaultKind::over_limit}});
    over.closed = true;
    over.known = std::ranges::any_of(options_.known, is_this_gauge);
    casebook.file(over, finding_of(executor_, limit, value->second, exchanges));
    if (options_.on_finding && !over.known) options_.on_finding(*over.finding);
  }
}

}  // namespace misstep
