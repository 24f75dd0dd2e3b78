#include "mutant.hpp"
#include "support/simulation.hpp"

namespace misstep::mutants {
namespace {

using namespace simulation;

class MutantService {
 public:
  MutantService(const Mutant& mutant, Hunt& hunt) : mutant_(mutant), hunt_(hunt) {}

  Task<Response> answer(const Visit& visit) {
    ++hunt_.requests;
    if (!visit.whole) co_return Response{0};
    if (visit.method == "DELETE") co_return Response{};
    if (visit.id == 0) {
      things_.emplace_back();
      hunt_.sequences.emplace_back();
      co_return Response{201, Value::Object{{"id", things_.size()}}};
    }
    const int event = std::stoi(visit.event.substr(1));
    hunt_.sequences.at(visit.id - 1).push_back({hunt_.requests, event});
    Behaviour& thing = things_[visit.id - 1];
    thing = mutant_.step(thing, event);
    co_return Response{thing.status, Value::Object{{"state", "s" + std::to_string(thing.state)}}};
  }

 private:
  const Mutant& mutant_;
  Hunt& hunt_;
  std::vector<Behaviour> things_;
};

std::size_t events_in(const Value& steps) {
  std::size_t count = 0;
  for (const Value& step : *steps.if_list()) {
    if (!step["repeat"].is_null()) {
      count += events_in(step["repeat"]) * static_cast<std::size_t>(*step["times"].if_integer());
    } else {
      count += step["race"].is_null() ? 1 : step["race"].if_list()->size();
    }
  }
  return count;
}

}  // namespace

Hunt hunt(const Mutant& mutant, std::uint64_t seed, std::uint64_t most_requests, std::uint64_t jobs) {
  const Config config = config_of(model_yaml(mutant.table),
                                  fmt::format("jobs: {}\nbusy: false\n{}", jobs,
                                              mutant.table.blind ? "" : "read: {state: json.state}\n"));
  SimulatedLoop loop;
  Hunt hunt;
  MutantService service(mutant, hunt);
  Network network(loop, [&](const Visit& visit) { return service.answer(visit); }, seed);
  const Result result =
      run(loop, config, network, {.seed = seed, .most_requests = most_requests, .most_findings = 1});
  if (!result.findings.empty()) hunt.length = events_in(result.findings.front().steps);
  return hunt;
}

std::optional<std::uint64_t> first_wrong_reply(const Mutant& mutant, const Hunt& hunt) {
  std::optional<std::uint64_t> first;
  for (const std::vector<Hunt::Sent>& sequence : hunt.sequences) {
    Behaviour real;
    for (int state = 0; const auto& [request, event] : sequence) {
      real = mutant.step(real, event);
      if (first && request > *first) break;
      if (mutant.is_wrong({state, event}, real)) first = request;
      state = mutant.table.after({state, event});
    }
  }
  return first;
}

}  // namespace misstep::mutants
