#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "misstep/core/diagnostic.hpp"
#include "misstep/report/run_folder.hpp"

namespace misstep {
namespace {

// Adds each of `more` to `items`, or where one with the same key is there, calls `unite` on the two.
template <typename Item>
void merge_by(std::vector<Item>& items, const std::vector<Item>& more, const auto& key_of,
              const auto& unite) {
  std::map<decltype(key_of(items.front())), std::size_t> places;
  for (std::size_t place = 0; place < items.size(); ++place) places.emplace(key_of(items[place]), place);
  for (const Item& item : more) {
    const auto [place, fresh] = places.emplace(key_of(item), items.size());
    if (fresh) {
      items.push_back(item);
    } else {
      unite(items[place->second], item);
    }
  }
}

template <typename Key>
void add_counts(std::map<Key, std::uint64_t>& counts, const std::map<Key, std::uint64_t>& more) {
  for (const auto& [key, count] : more) counts[key] += count;
}

[[noreturn]] void refuse_merge(const Result& first, const Result& other) {
  throw InputError({},
                   fmt::format("these runs are of different models: '{}' with seed {}, and '{}' with seed {}",
                               first.model_name, first.seed, other.model_name, other.seed),
                   "only runs of the same version of one model can be merged");
}

bool same_shape(const Table& left, const Table& right) {
  const auto ends = [](const Arrow& arrow) { return std::tie(arrow.from, arrow.to, arrow.label); };
  return left.states == right.states && left.events == right.events &&
         std::ranges::equal(left.arrows, right.arrows, {}, ends, ends);
}

void merge_table(Table& table, const Table& more) {
  const auto is_unreached = [](char mark) {
    const auto cell = static_cast<CellMark>(mark);
    return cell == CellMark::valid_unreached || cell == CellMark::invalid_unreached ||
           cell == CellMark::unclear_unreached;
  };
  for (std::size_t state = 0; state < table.marks.size(); ++state) {
    std::ranges::transform(
        table.marks[state], more.marks[state], table.marks[state].begin(), [&](char ours, char theirs) {
          return is_unreached(ours) || static_cast<CellMark>(theirs) == CellMark::failed ? theirs : ours;
        });
  }
  for (std::size_t arrow = 0; arrow < table.arrows.size(); ++arrow)
    table.arrows[arrow].covered |= more.arrows[arrow].covered;
}

void merge_coverage(Result& all, const Result& run) {
  merge_by(
      all.coverage, run.coverage, [](const CoverageSet& set) { return set.name; },
      [&](CoverageSet& set, const CoverageSet& more) {
        // A run with a kind of step turned off has nothing of that kind to cover.
        if (set.covered.empty()) set = more;
        if (!more.covered.empty() && set.covered.size() != more.covered.size()) refuse_merge(all, run);
        for (std::size_t index = 0; index < more.covered.size(); ++index) {
          if (more.covered[index]) set.covered[index] = true;
        }
      });
}

// Keeps the better account of one fault: one that comes back, with evidence, shrunk and short.
void merge_finding(Finding& finding, const Finding& other) {
  const auto flaws = [](const Finding& account) {
    return std::tuple(account.evidence.empty(), account.reproduced == 0, !account.shrunk,
                      account.evidence.size());
  };
  Finding best = flaws(other) < flaws(finding) ? other : finding;
  best.seen = finding.seen + other.seen;
  best.first_seen = std::min(finding.first_seen, other.first_seen);
  best.last_seen = std::max(finding.last_seen, other.last_seen);
  best.known = finding.known && other.known;
  finding = std::move(best);
}

// Different cells can share a slug, and each run told them apart in its own way.
void make_ids_unique(std::vector<Finding>& findings) {
  std::set<std::string> taken;
  for (Finding& finding : findings) {
    const std::string wanted = finding.id;
    for (int number = 2; !taken.insert(finding.id).second; ++number)
      finding.id = fmt::format("{}-{}", wanted, number);
    if (!finding.script_name.empty())
      finding.script_name = finding.id + std::filesystem::path(finding.script_name).extension().string();
  }
}

// The runs are charted as if they had begun together: requests add up, and of the rest the highest counts.
void merge_samples(std::vector<Sample>& samples, std::vector<Sample> more) {
  if (samples.empty() || (!more.empty() && more.back().at > samples.back().at)) samples.swap(more);
  for (Sample& sample : samples) {
    const auto later = std::ranges::lower_bound(more, sample.at, {}, &Sample::at);
    if (later == more.end()) {
      if (!more.empty()) sample.requests += more.back().requests;
      continue;
    }
    const Sample earlier =
        later == more.begin() ? Sample{} : Sample{std::prev(later)->at, std::prev(later)->requests};
    const double way =
        later->at > earlier.at ? in_seconds(sample.at - earlier.at) / in_seconds(later->at - earlier.at) : 1;
    sample.requests += static_cast<std::uint64_t>(
        std::lerp(static_cast<double>(earlier.requests), static_cast<double>(later->requests), way));
    sample.covered = std::max(sample.covered, later->covered);
    for (const auto& [event, theirs] : later->latency) {
      if (Sample::Percentiles& ours = sample.latency[event]; theirs.p95 > ours.p95) ours = theirs;
    }
    for (const auto& [gauge, theirs] : later->gauges) {
      double& ours = sample.gauges.try_emplace(gauge, theirs).first->second;
      ours = std::max(ours, theirs);
    }
  }
}

void merge_totals(Result& all, const Result& run) {
  all.began = std::min(all.began, run.began);
  all.elapsed = std::max(all.elapsed, run.elapsed);
  all.finished &= run.finished;
  all.requests += run.requests;
  all.sequences += run.sequences;
  all.steps += run.steps;
  all.inconclusive += run.inconclusive;
  all.lost_replies += run.lost_replies;
  all.leftovers += run.leftovers;
}

void merge_run(Result& all, const Result& run) {
  if (!same_shape(all.table, run.table)) refuse_merge(all, run);
  merge_totals(all, run);
  merge_table(all.table, run.table);
  merge_coverage(all, run);
  merge_samples(all.samples, run.samples);
  merge_by(
      all.findings, run.findings,
      [](const Finding& finding) { return std::tuple(finding.state, finding.event, finding.kind); },
      merge_finding);
  merge_by(
      all.questions, run.questions,
      [](const Question& question) { return std::pair(question.state, question.event); },
      [](Question& question, const Question& more) { add_counts(question.answers, more.answers); });
  merge_by(
      all.latency, run.latency, [](const Latency& latency) { return latency.event; },
      [](Latency& latency, const Latency& more) { add_counts(latency.buckets, more.buckets); });
  merge_by(all.notes, run.notes, [](const std::string& note) { return note; }, [](auto&, auto&) {});
  all.outages.insert(all.outages.end(), run.outages.begin(), run.outages.end());
}

}  // namespace

Result merged(std::span<const Result> runs) {
  Result all = runs.front();
  if (runs.size() == 1) return all;
  for (const Result& run : runs.subspan(1)) merge_run(all, run);
  all.merged_seeds.clear();
  all.trouble.clear();
  for (const Result& run : runs) {
    std::ranges::copy(run.merged_seeds.empty() ? std::vector{run.seed} : run.merged_seeds,
                      std::back_inserter(all.merged_seeds));
    if (!run.trouble.empty())
      all.trouble += fmt::format("{}Seed {}: {}", all.trouble.empty() ? "" : " ", run.seed, run.trouble);
  }
  std::ranges::stable_sort(all.outages, {}, &Outage::began);
  make_ids_unique(all.findings);
  return all;
}

}  // namespace misstep
