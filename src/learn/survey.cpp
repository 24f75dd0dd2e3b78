#include <algorithm>

#include "method.hpp"

namespace misstep {
namespace {

class Survey final : public Method {
 public:
  explicit Survey(Interview& interview)
      : interview_(interview), observations_(interview.observations()), moves_(interview.inputs()) {}

  Task<bool> complete() override {
    while (interview_.can_go_on()) {
      std::vector<Guide> guides;
      while (guides.size() < interview_.options().jobs) {
        std::optional<Trip> trip = nearest_gap(Observations::root, SIZE_MAX);
        if (!trip) break;
        claimed_.insert(trip->gap);
        guides.emplace_back(
            [this, mine = std::move(*trip)](PointId here) mutable { return next_input(mine, here); });
      }
      if (guides.empty()) break;
      co_await interview_.walk(std::move(guides));
      claimed_.clear();
    }
    co_return observations_.size() <= interview_.options().most_states;
  }

  LearnedTable table() override {
    return table_of(observations_, interview_.inputs(), interview_.options().most_states,
                    [](PointId point) { return point; });
  }

 private:
  using Gap = std::pair<PointId, InputId>;
  struct Trip {
    Gap gap;
    Word rest;  // backwards; it ends with the gap's own input
  };

  // Refusals keep the entity where it is, so the input that has moved it least often comes first.
  std::optional<InputId> open_input(PointId point) const {
    std::optional<InputId> best;
    if (index_of(point) >= interview_.options().most_states) return best;
    for (const InputId input : moves_.ids()) {
      if (observations_.known(point, input) != nullptr || claimed_.contains({point, input})) continue;
      if (!best || moves_[input] < moves_[*best]) best = input;
    }
    return best;
  }

  std::optional<Trip> nearest_gap(PointId start, std::size_t longest) const {
    struct Visit {
      PointId point{};
      std::size_t before = 0;
      InputId via{};
      std::size_t distance = 0;
    };
    std::vector<Visit> visits{{start}};
    std::vector<bool> seen(observations_.size());
    for (std::size_t next = 0; next < visits.size() && visits[next].distance < longest; ++next) {
      const Visit visit = visits[next];
      if (const std::optional<InputId> input = open_input(visit.point)) {
        Trip trip{{visit.point, *input}, {*input}};
        for (std::size_t back = next; back != 0; back = visits[back].before)
          trip.rest.push_back(visits[back].via);
        return trip;
      }
      for (const Observations::Link& link : observations_.links(visit.point)) {
        if (!link.to || seen[index_of(*link.to)] || !observations_.is_trusted(visit.point, link)) continue;
        seen[index_of(*link.to)] = true;
        visits.push_back({*link.to, next, link.input, visit.distance + 1});
      }
    }
    return std::nullopt;
  }

  std::optional<InputId> next_input(Trip& trip, PointId here) {
    constexpr std::size_t cost_of_a_fresh_entity = 2;
    if (trip.rest.empty()) {
      claimed_.erase(trip.gap);
      if (here != trip.gap.first) ++moves_[trip.gap.second];
      std::optional<Trip> next = nearest_gap(here, 1);
      if (!next) {
        const std::optional<Trip> afresh = nearest_gap(Observations::root, SIZE_MAX);
        next = afresh ? nearest_gap(here, afresh->rest.size() + cost_of_a_fresh_entity) : std::nullopt;
      }
      if (!next) return std::nullopt;
      trip = std::move(*next);
      claimed_.insert(trip.gap);
    }
    const InputId input = trip.rest.back();
    trip.rest.pop_back();
    return input;
  }

  Interview& interview_;
  const Observations& observations_;
  Indexed<InputId, std::size_t> moves_;
  std::set<Gap> claimed_;  // by a sequence that is on its way there
};

}  // namespace

std::unique_ptr<Method> make_survey(Interview& interview) {
  return std::make_unique<Survey>(interview);
}

}  // namespace misstep
