#include "tour.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "misstep/plan/plan.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_ways_for_a_goal = 8;
// A longer test is hard to run by hand, and hides more behind its first failure.
constexpr std::size_t comfortable_steps = 30;
constexpr std::size_t most_searched_vertices = 500;

class Tour {
 public:
  Tour(const Graph& graph, const Goals& goals) : graph_(graph), goals_(goals), met_(goals.size()) {
    for (const Goals::Way& way : goals.ways | std::views::reverse) {
      ways_at_[way.walk.from].push_back(&way);
      longest_ = std::max(longest_, way.walk.arcs.size());
    }
  }

  void add_to(Tests& tests) {
    for (const Walk& earlier : tests.walks()) begin(earlier);
    for (const Goals::Way& way : goals_.ways) {
      if (met_[way.goal]) continue;
      begin(graph_.access(way.walk.from));
      const std::size_t most_steps = 2 * test_.arcs.size() + comfortable_steps;
      take(way, 0);
      while (test_.arcs.size() < most_steps && (overlap() || travel())) {
      }
      tests.add(test_);
    }
  }

 private:
  void begin(const Walk& walk) {
    test_ = {.from = walk.from};
    credit();
    extend(walk.arcs);
  }

  void credit() {
    if (const auto goal = goals_.met_by(test_)) met_[*goal] = true;
  }

  void extend(std::span<const Arc* const> arcs) {
    for (const Arc* arc : arcs) {
      test_.arcs.push_back(arc);
      credit();
    }
  }

  void take(const Goals::Way& way, std::size_t walked) {
    extend(std::span(way.walk.arcs).subspan(walked));
    met_[way.goal] = true;
  }

  // An unmet way from `vertex` that begins with `walked`.
  const Goals::Way* open_way(VertexId vertex, std::span<const Arc* const> walked = {}) {
    const auto found = ways_at_.find(vertex);
    if (found == ways_at_.end()) return nullptr;
    std::vector<const Goals::Way*>& ways = found->second;
    while (!ways.empty() && met_[ways.back()->goal]) ways.pop_back();
    for (const Goals::Way* way : ways | std::views::reverse) {
      const std::vector<const Arc*>& arcs = way->walk.arcs;
      if (met_[way->goal] || arcs.size() < walked.size()) continue;
      if (std::equal(walked.begin(), walked.end(), arcs.begin())) return way;
    }
    return nullptr;
  }

  // Goes on with a way whose first steps are the test's last.
  bool overlap() {
    for (std::size_t walked = std::min(test_.arcs.size(), longest_); walked > 0; --walked) {
      const auto tail = std::span(test_.arcs).last(walked);
      if (const Goals::Way* way = open_way(tail.front()->from, tail)) {
        take(*way, walked);
        return true;
      }
    }
    return false;
  }

  // Goes to the nearest unmet way, unless a fresh test would get there sooner.
  bool travel() {
    struct Visit {
      VertexId vertex;
      std::size_t earlier;
      const Arc* arc;
      std::size_t steps;
    };
    std::vector<Visit> visits{{test_.end(), 0, nullptr, 0}};
    ++search_;
    for (std::size_t index = 0; index < std::min(visits.size(), most_searched_vertices); ++index) {
      const Visit visit = visits[index];
      const Goals::Way* way = open_way(visit.vertex);
      if (way != nullptr && visit.steps <= graph_.cost(visit.vertex) + 1) {
        std::vector<const Arc*> path;
        for (std::size_t back = index; back > 0; back = visits[back].earlier)
          path.push_back(visits[back].arc);
        std::ranges::reverse(path);
        extend(path);
        take(*way, 0);
        return true;
      }
      for (const Arc& arc : graph_.arcs(visit.vertex)) {
        if (!arc.travels() || arc.cost() > 1 || std::exchange(seen_in_[index_of(arc.to)], search_) == search_)
          continue;
        visits.push_back({arc.to, index, &arc, visit.steps + 1});
      }
    }
    return false;
  }

  const Graph& graph_;
  const Goals& goals_;
  std::vector<bool> met_;
  std::unordered_map<VertexId, std::vector<const Goals::Way*>> ways_at_;  // the first is last
  std::size_t longest_ = 0;
  Walk test_;
  std::size_t search_ = 0;
  std::vector<std::size_t> seen_in_ = std::vector<std::size_t>(graph_.size());
};

}  // namespace

void Tests::add(Walk walk) {
  steps_ += walk.arcs.size();
  if (steps_ > most_plan_steps) {
    throw InputError({model_->location.file},
                     fmt::format("this plan would have more than {} steps", most_plan_steps),
                     "choose a weaker criterion, or let 'misstep run' choose the steps");
  }
  walks_.push_back(std::move(walk));
}

void Goals::offer(std::size_t goal, Walk walk) {
  if (goal >= size()) way_counts.resize(goal + 1);
  if (way_counts[goal]++ < most_ways_for_a_goal) ways.push_back({goal, std::move(walk)});
}

void cover(const Graph& graph, const Goals& goals, Tests& tests) {
  Tour(graph, goals).add_to(tests);
}

void expect_plannable(const Model& model, std::size_t items) {
  if (items <= most_plan_items) return;
  throw InputError({model.location.file},
                   fmt::format("this criterion asks for more than {} things of this model", most_plan_items),
                   "choose a weaker one, or let 'misstep run' choose the steps");
}

}  // namespace misstep
