#include "experiment.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include "misstep/core/hash.hpp"

namespace misstep {
namespace {

std::uint64_t fingerprint(const Walk& walk) {
  std::uint64_t hash = 0;
  for (const Act* act : walk) hash = mixed(hash, (*act)[Act::Trait::place]);
  return hash;
}

// Chances, by the step at which a run ends.
class Outcomes {
 public:
  void add(std::size_t step, double chance) {
    if (chances_.size() <= step) chances_.resize(step + 1);
    if (chances_[step] == 0) steps_.push_back(step);
    chances_[step] += chance;
    total_ += chance;
  }

  // Their entropy times their sum, after which it is empty again.
  double take_bits() {
    double bits = 0;
    for (const std::size_t step : steps_) {
      const double chance = std::exchange(chances_[step], 0);
      if (steps_.size() > 1) bits -= chance * std::log2(chance / total_);
    }
    steps_.clear();
    total_ = 0;
    return bits;
  }

 private:
  std::vector<double> chances_;
  std::vector<std::size_t> steps_;
  double total_ = 0;
};

// Starts from the obvious experiments, and improves the best of them by small changes at random.
class Designer {
 public:
  Designer(Repertoire& repertoire, Reasoner& reasoner, Brief brief)
      : repertoire_(repertoire),
        reasoner_(reasoner),
        brief_(std::move(brief)),
        start_(brief_.failure.front()->from) {
    std::vector<double> chances;
    for (const Lead& lead : brief_.leads) {
      by_answer_[fingerprint(lead.shortest)].push_back(&lead);
      chances.push_back(lead.shortest.empty() ? 0 : lead.suspect.chance);
    }
    pick_lead_ = {chances.begin(), chances.end()};
  }

  std::vector<Walk> design() && {
    constexpr std::size_t most_answers = 48;
    std::set<std::uint64_t> offered;
    for (const Lead& lead : brief_.leads) {
      if (!lead.shortest.empty() && offered.size() < most_answers &&
          offered.insert(fingerprint(lead.shortest)).second)
        offer(rated(lead.shortest));
    }
    for (Walk& part : parts_of_failure()) offer(rated_if_safe(std::move(part)));
    std::ranges::stable_sort(designs_, std::greater{}, &Design::worth);
    if (!designs_.empty() && designs_.front().settles < 0.5) refine_the_best();

    std::ranges::stable_sort(designs_, std::greater{}, &Design::worth);
    std::vector<Walk> walks;
    for (Design& design : designs_ | std::views::take(brief_.wanted)) {
      if (design.worth > designs_.front().worth / 2) walks.push_back(std::move(design.walk));
    }
    return walks;
  }

 private:
  struct Design {
    Walk walk;
    double worth = 0;    // for each request
    double settles = 0;  // the chance that it fails, and is then the answer
  };

  Design rated(Walk walk) {
    constexpr double entity_cost = 2;
    Design design;
    double bits = 0;
    double steps = 0;
    double passes = 0;
    std::size_t needed = 0;
    for (const auto& [answer, leads] : by_answer_) {
      for (const Lead* lead : leads) {
        const double chance = lead->suspect.chance;
        const std::size_t end = reasoner_.steps_to_fail(lead->suspect.explanation, walk);
        all_outcomes_.add(end, chance);
        outcomes_of_answer_.add(end, chance);
        if (end == 0) passes += chance;
        if (end > 0 && end == lead->shortest.size()) design.settles += chance;
        steps += chance * static_cast<double>(end);
        needed = std::max(needed, end);
      }
      bits -= outcomes_of_answer_.take_bits();  // telling these apart changes nothing
    }
    bits += all_outcomes_.take_bits();
    effort_ += (walk.size() + 8) * (brief_.leads.size() + 16);
    walk.resize(needed);
    design.worth = (bits + design.settles) / (steps + passes * static_cast<double>(needed) + entity_cost);
    design.walk = std::move(walk);
    return design;
  }

  Design rated_if_safe(Walk walk) {
    const bool is_risky = std::ranges::any_of(walk, [&](const Act* act) { return brief_.is_risky(*act); });
    return is_risky ? Design{} : rated(std::move(walk));
  }

  void offer(Design design) {
    constexpr double negligible = 1e-9;
    const auto is_same = [&](const Design& other) {
      return fingerprint(other.walk) == fingerprint(design.walk);
    };
    if (design.worth > negligible && std::ranges::none_of(designs_, is_same) &&
        brief_.is_untried(design.walk))
      designs_.push_back(std::move(design));
  }

  // All of its suspected steps, or a half, a third or a quarter of them, and then its last step.
  std::vector<Walk> parts_of_failure() {
    std::set<Filter> suspected;
    for (const Lead& lead : brief_.leads)
      suspected.insert(lead.suspect.explanation.causes.begin(), lead.suspect.explanation.causes.end());
    Walk acts;
    for (const Act* act : brief_.failure | std::views::reverse | std::views::drop(1)) {
      if (suspected.erase(Filter::like(*act, Act::Trait::item)) > 0) acts.insert(acts.begin(), act);
    }
    std::vector<Walk> walks;
    for (const std::ptrdiff_t parts : {1, 2, 3, 4}) {
      for (std::ptrdiff_t part = 0; part < parts; ++part) {
        Walk waypoints(acts.begin() + std::ssize(acts) * part / parts,
                       acts.begin() + std::ssize(acts) * (part + 1) / parts);
        waypoints.push_back(brief_.failure.back());
        walks.push_back(repertoire_.through(start_, waypoints));
      }
    }
    return walks;
  }

  // The longer the failure, the more there is to save, and the more thought it is worth.
  void refine_the_best() {
    constexpr std::size_t climbs = 3;
    constexpr std::size_t most_changes = 500;
    constexpr double tolerance = 0.97;
    const std::size_t effort = 25'000 * std::clamp<std::size_t>(brief_.failure.size(), 30, 300);
    for (std::size_t climb = 0, count = std::min(climbs, designs_.size()); climb < count; ++climb) {
      Design best = designs_[climb];
      Walk waypoints = repertoire_.waypoints_of(best.walk);
      effort_ = 0;
      for (std::size_t change = 0; change < most_changes && effort_ < effort; ++change) {
        Design design = rated_if_safe(repertoire_.through(start_, changed(waypoints)));
        if (design.worth < tolerance * best.worth) continue;
        waypoints = repertoire_.waypoints_of(design.walk);
        if (design.worth > best.worth) best = std::move(design);
      }
      offer(std::move(best));
    }
  }

  std::ptrdiff_t below(std::ptrdiff_t bound) {
    return static_cast<std::ptrdiff_t>(random_() % static_cast<std::uint64_t>(bound));
  }

  Walk changed(Walk waypoints) {
    const std::ptrdiff_t from = below(std::ssize(waypoints));
    const std::ptrdiff_t length = 1 + below(1 + (std::ssize(waypoints) - from - 1) / (1 + below(8)));
    const Walk borrowed = repertoire_.waypoints_of(brief_.leads[pick_lead_(random_)].shortest);
    switch (below(8)) {
      case 0:
      case 1:
        waypoints.erase(waypoints.begin() + from, waypoints.begin() + from + length);
        break;
      case 2: {
        const Walk stretch(waypoints.begin() + from, waypoints.begin() + from + length);
        waypoints.insert(waypoints.begin() + from, stretch.begin(), stretch.end());
        break;
      }
      case 3:
        waypoints.insert(waypoints.end(), borrowed.begin() + below(std::ssize(borrowed)), borrowed.end());
        break;
      case 4:
        waypoints.insert(waypoints.begin() + from, borrowed.back());
        break;
      default:
        const Act* act =
            borrowed[static_cast<std::size_t>(below(std::max<std::ptrdiff_t>(1, std::ssize(borrowed) - 1)))];
        waypoints.insert(waypoints.begin() + smallest_detour(waypoints, *act), act);
    }
    return waypoints;
  }

  // The waypoint before which `act` adds the fewest steps; any one of several.
  std::ptrdiff_t smallest_detour(const Walk& waypoints, const Act& act) {
    constexpr std::ptrdiff_t unreachable = 1 << 16;
    constexpr std::ptrdiff_t noise = 16;
    const auto distance = [&](NodeId from, const Act& to) {
      const Walk& way = repertoire_.way_to(from, to);
      return way.empty() ? unreachable : std::ssize(way);
    };
    std::pair<std::ptrdiff_t, std::ptrdiff_t> best{PTRDIFF_MAX, 0};
    NodeId node = start_;
    for (std::ptrdiff_t place = 0; const Act* next : waypoints) {
      const std::ptrdiff_t detour =
          distance(node, act) + distance(act.edge->to, *next) - distance(node, *next);
      best = std::min(best, {detour * noise + below(noise), place++});
      node = next->edge->to;
    }
    return best.second;
  }

  Repertoire& repertoire_;
  Reasoner& reasoner_;
  Brief brief_;
  NodeId start_;
  std::map<std::uint64_t, std::vector<const Lead*>> by_answer_;
  std::mt19937_64 random_{brief_.leads.size()};
  std::discrete_distribution<std::size_t> pick_lead_;  // one that has a shorter answer
  Outcomes all_outcomes_, outcomes_of_answer_;
  std::vector<Design> designs_;
  std::size_t effort_ = 0;  // in steps followed
};

}  // namespace

std::vector<Walk> design_experiments(Repertoire& repertoire, Reasoner& reasoner, Brief brief) {
  return Designer(repertoire, reasoner, std::move(brief)).design();
}

}  // namespace misstep
