#include "mutant.hpp"
#include "support/simulation.hpp"

namespace misstep::mutants {
namespace {

using namespace simulation;

class MutantService {
 public:
  explicit MutantService(const Mutant& mutant) : mutant_(mutant) {}

  Task<Response> answer(const Visit& visit) {
    if (!visit.whole) co_return Response{0};
    ++requests;
    if (visit.method == "DELETE") co_return Response{};
    if (visit.id == 0) {
      things_.emplace_back();
      co_return Response{201, Value::Object{{"id", things_.size()}}};
    }
    auto& [real, model] = things_.at(visit.id - 1);
    const int event = std::stoi(visit.event.substr(1));
    const int wanted = mutant_.table.at({model, event});
    real = mutant_.step(real, event);
    if (wanted != StateTable::refused) model = wanted;
    const bool wrong = real.status != (wanted == StateTable::refused ? 409 : 200) ||
                       (!mutant_.table.blind && real.state != model);
    if (wrong && first_wrong_reply == 0) first_wrong_reply = requests;
    co_return Response{real.status, Value::Object{{"state", "s" + std::to_string(real.state)}}};
  }

  std::uint64_t requests = 0;
  std::uint64_t first_wrong_reply = 0;

 private:
  const Mutant& mutant_;
  std::vector<std::pair<Behaviour, int>> things_;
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

Hunt hunt(const Mutant& mutant, std::uint64_t seed) {
  const Config config = config_of(model_yaml(mutant.table),
                                  mutant.table.blind ? "jobs: 1\n" : "jobs: 1\nread: {state: json.state}\n");
  SimulatedLoop loop;
  MutantService service(mutant);
  Network network(loop, [&](const Visit& visit) { return service.answer(visit); }, seed);
  const Result result =
      run(loop, config, network, {.seed = seed, .most_requests = most_requests, .most_findings = 1});
  if (result.findings.empty()) return {most_requests, most_requests, 0};
  return {service.first_wrong_reply, std::min(most_requests, service.requests),
          events_in(result.findings.front().steps)};
}

}  // namespace misstep::mutants
