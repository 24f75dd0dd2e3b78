#include "timeline.hpp"

#include <algorithm>
#include <span>

#include "wording.hpp"

namespace misstep {
namespace {

std::vector<Timeline::Lane> lanes_of(std::span<const StepEvidence> steps) {
  std::vector<Timeline::Lane> lanes;
  for (const StepEvidence& step : steps) {
    if (step.kind == "wait") {
      // The step goes on to read the entity back; the wait itself is over by then.
      const bool read_back = !step.exchanges.empty() && step.exchanges.back().role == "observe";
      lanes.push_back({.label = one_line(step.text),
                       .waiting = true,
                       .from = step.began,
                       .to = read_back ? step.exchanges.back().sent : step.ended});
    }
    for (const ExchangeEvidence& exchange : step.exchanges) {
      lanes.push_back({role_of(exchange), exchange.judged ? one_line(exchange.told) : "", exchange.judged,
                       false, exchange.sent, exchange.received});
    }
  }
  std::ranges::stable_sort(lanes, {}, &Timeline::Lane::from);
  return lanes;
}

}  // namespace

std::string Timeline::Lane::times() const {
  return "at " + roughly(from) + " for " + roughly(to - from);
}

Timeline timeline_of(const Finding& finding, std::size_t most_lanes) {
  const std::vector<StepEvidence>& steps = finding.evidence;
  const auto unusual = std::find_if(steps.rbegin(), steps.rend(),
                                    [](const StepEvidence& step) { return step.kind != "call"; });
  if (unusual == steps.rend()) return {};
  Timeline timeline;
  if (unusual->kind == "wait") {
    timeline.lanes = lanes_of(steps);
    if (timeline.lanes.size() > most_lanes) {
      timeline.lanes.erase(timeline.lanes.begin(),
                           timeline.lanes.end() - static_cast<std::ptrdiff_t>(most_lanes));
    }
  } else {
    timeline.lanes = lanes_of(std::span(std::prev(unusual.base()), steps.end()));
    timeline.lanes.resize(std::min(timeline.lanes.size(), most_lanes));
  }
  const Duration start = timeline.lanes.empty() ? Duration() : timeline.lanes.front().from;
  for (Timeline::Lane& lane : timeline.lanes) {
    lane.to = std::max(lane.to, lane.from) - start;
    lane.from -= start;
    timeline.length = std::max(timeline.length, lane.to);
  }
  return timeline;
}

}  // namespace misstep
