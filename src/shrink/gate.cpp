#include "gate.hpp"

#include <algorithm>
#include <cmath>

#include "misstep/core/hash.hpp"
#include "route.hpp"

namespace misstep {
namespace {

std::uint64_t hash_after(std::uint64_t hash, const Step& step) {
  hash = mixed(mixed(hash, index_of(step.kind) * 16 + index_of(step.interrupt) * 2 + (step.reset ? 1 : 0)),
               step.delay.count());
  for (const Call& call : step.calls)
    hash = call.arguments_hash(mixed(mixed(hash, index_of(call.event)), index_of(call.entity)));
  return hash;
}

std::uint64_t hash_of(const Steps& steps) {
  std::uint64_t hash = 0;
  for (const Step& step : steps) hash = hash_after(hash, step);
  return hash;
}

// Fewer events and waits; then fewer that are not plain; then plainer settings; then smaller arguments.
auto complexity_of(const Steps& steps) {
  std::size_t length = 0;
  std::size_t special = 0;
  std::size_t settings = 0;
  double arguments = 0;
  for (const Step& step : steps) {
    length += std::max<std::size_t>(1, step.calls.size());
    special += step.kind != Step::Kind::call ? 1 : 0;
    settings += (step.reset ? 1 : 0) + (!step.calls.empty() && step.delay > Duration::zero() ? 1 : 0);
    for (const Call& call : step.calls) {
      for (const Value& argument : call.arguments) arguments += std::abs(argument.number().value_or(0));
    }
  }
  return std::tuple(length, special, settings, arguments);
}

// One mistake shows as any of these, by what the table says in each cell.
bool is_wrong_move(FaultKind kind) {
  return kind == FaultKind::accepted_invalid || kind == FaultKind::refused_valid ||
         kind == FaultKind::wrong_state || kind == FaultKind::refusal_changed_state;
}

}  // namespace

Gate::Gate(const Model& model, Trial original, Replay replay, const ShrinkOptions& options)
    : replay_(std::move(replay)),
      options_(options),
      best_(std::move(original)),
      loose_(options.visibility.delayed || !is_plain(best_.steps)),
      began_plain_(is_plain(best_.steps)) {
  for (const Transition& transition : model.transitions) {
    if (transition.event && !model.variables.empty() &&
        (!transition.guard.empty() || !transition.actions.empty()))
      working_on_variables_.insert(*transition.event);
  }
  for (const Step& step : best_.steps) {
    for (const Call& call : step.calls) involved_.insert(call.event);
  }
  remember(best_);
  trials_.push_back(best_);
}

bool Gate::is_spent() const {
  return steps_spent_ >= options_.most_steps || (options_.out_of_time && options_.out_of_time());
}

Gate::Tally Gate::tally_of(const Steps& steps) const {
  const auto tally = tallies_.find(hash_of(steps));
  return tally != tallies_.end() ? tally->second : Tally{};
}

bool Gate::is_same_fault(const Trial& trial, const Foresight& foresight) const {
  const Signature& signature = trial.signature;
  if (signature == best_.signature) return true;
  // A lost reply may be weather, so nothing else may turn into one.
  const auto is_weather = [](FaultKind kind) {
    return kind == FaultKind::no_reply || kind == FaultKind::stuck;
  };
  if (is_weather(signature.kind) && signature.kind != best_.signature.kind) return false;
  // A race that shrinks to a known finding was that finding; plain steps that do have wandered into it.
  if (began_plain_ && std::ranges::count(options_.other_findings, signature) > 0) return false;
  if (foresight) {
    const bool is_alike = signature.kind == best_.signature.kind ||
                          (is_wrong_move(signature.kind) && is_wrong_move(best_.signature.kind));
    return options_.visibility.delayed || (is_alike && foresight(trial));
  }
  // States share the code that works on a variable.
  if (signature.kind == best_.signature.kind && signature.event && signature.event == best_.signature.event &&
      working_on_variables_.contains(*signature.event))
    return true;
  return (loose_ || !is_plain(trial.steps)) && (!signature.event || involved_.contains(*signature.event));
}

// A run also shows that each of its beginnings passes.
void Gate::remember(const Trial& trial) {
  std::uint64_t hash = 0;
  for (const Step& step : trial.steps) {
    hash = hash_after(hash, step);
    const bool is_last = &step == &trial.steps.back();
    if (!is_last && options_.visibility.lagging) continue;
    Tally& tally = tallies_[hash];
    ++tally.runs;
    if (is_last && trial.result == Trial::Result::failed) ++tally.failures;
  }
}

Task<> Gate::run_one(const Steps& steps, const Foresight& foresight) {
  constexpr int most_attempts = 3;
  Trial trial;
  for (int attempt = 0; attempt < most_attempts && trial.result == Trial::Result::unjudged; ++attempt) {
    trial = co_await replay_(steps);
    steps_spent_ += trial.steps.size() + 2;
    if (is_spent()) break;
  }
  const bool failed = trial.result == Trial::Result::failed;
  if (trial.result == Trial::Result::unjudged || (failed && !is_same_fault(trial, foresight))) {
    if (steps != best_.steps) ++tallies_[hash_of(steps)].runs;
    if (failed) other_failures_.push_back(trial.signature);
    co_return;
  }
  remember(trial);
  if (trial.steps != steps && steps != best_.steps) ++tallies_[hash_of(steps)].runs;
  if (failed && complexity_of(trial.steps) < complexity_of(best_.steps)) best_ = trial;
  trials_.push_back(std::move(trial));
}

Task<> Gate::run_side_by_side(const std::vector<const Steps*>& batch, const Foresight& foresight) {
  std::vector<Task<>> runs;
  runs.reserve(batch.size());
  for (const Steps* steps : batch) runs.push_back(run_one(*steps, foresight));
  co_await when_all(std::move(runs));
}

Task<bool> Gate::try_candidates(const std::vector<Steps>& candidates, const Foresight& foresight) {
  const Steps before = best_.steps;
  while (best_.steps == before && !is_spent()) {
    std::vector<const Steps*> batch;
    for (const Steps& candidate : candidates) {
      if (batch.size() == options_.width) break;
      const auto is_queued = [&](const Steps* queued) { return *queued == candidate; };
      const bool is_simpler = !candidate.empty() && complexity_of(candidate) < complexity_of(best_.steps);
      if (!(is_simpler || foresight) || !is_untried(candidate) || std::ranges::any_of(batch, is_queued))
        continue;
      const auto missing = static_cast<std::size_t>(repeats_ - tally_of(candidate).runs);
      batch.insert(batch.end(), std::min(missing, options_.width - batch.size()), &candidate);
    }
    if (batch.empty()) break;
    co_await run_side_by_side(batch, foresight);
  }
  co_return best_.steps != before;
}

Task<> Gate::prefer(const std::vector<Steps>& candidates) {
  for (const Steps& candidate : candidates) {
    const std::vector<const Steps*> batch(std::min<std::size_t>(2, options_.width), &candidate);
    for (std::size_t runs = 0; runs < 2 && !is_spent(); runs += batch.size())
      co_await run_side_by_side(batch, no_foresight);
    const Tally tally = tally_of(candidate);
    if (tally.failures < 2 || tally.failures < tally.runs) continue;
    best_ = *std::ranges::find(trials_ | std::views::reverse, candidate, &Trial::steps);
    break;
  }
}

std::vector<Steps> Gate::former_bests() const {
  constexpr std::size_t most = 3;
  std::vector<Steps> bests;
  for (const Trial& trial : trials_) {
    if (trial.result != Trial::Result::failed || complexity_of(trial.steps) <= complexity_of(best_.steps))
      continue;
    if (bests.empty() || complexity_of(trial.steps) < complexity_of(bests.front()))
      bests.insert(bests.begin(), trial.steps);
  }
  if (bests.size() > most) bests.erase(bests.begin() + most - 1, bests.end() - 1);
  return bests;
}

Task<Gate::Tally> Gate::measure(int runs) {
  constexpr int most_fruitless_rounds = 2;
  for (int fruitless = 0; fruitless < most_fruitless_rounds;) {
    const Steps steps = best_.steps;
    const int done = tally_of(steps).runs;
    if (done >= runs || (done >= 2 && is_spent())) break;
    const std::vector<const Steps*> batch(std::min(static_cast<std::size_t>(runs - done), options_.width),
                                          &steps);
    co_await run_side_by_side(batch, no_foresight);
    if (tally_of(steps).runs == done) ++fruitless;
  }
  co_return tally_of(best_.steps);
}

}  // namespace misstep
