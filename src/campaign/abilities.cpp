#include "misstep/campaign/abilities.hpp"

#include <algorithm>
#include <set>

#include "misstep/config/state_names.hpp"

namespace misstep {
namespace {

Visibility visibility_of(const Config& config) {
  Visibility visibility{.looks = state_looks(config),
                        .observes = !config.observe.empty(),
                        .lagging = config.settle > Duration::zero()};
  std::set<VariableId> variables_read;
  const auto note_reads = [&](const RequestSpec& spec) {
    for (const Read& read : spec.reads) {
      visibility.outputs = visibility.outputs || read.subject == Read::Subject::output;
      if (read.subject == Read::Subject::variable) variables_read.insert(read.variable);
    }
  };
  std::ranges::for_each(config.observe, note_reads);
  for (const EventBinding& event : config.events) note_reads(event.requests.back());
  const std::set<std::uint32_t> looks(visibility.looks.begin(), visibility.looks.end());
  visibility.delayed = visibility.lagging || looks.size() < visibility.looks.size() ||
                       variables_read.size() < config.model->variables.size();
  return visibility;
}

}  // namespace

Abilities abilities_of(const Config& config) {
  const std::size_t around = config.setup.size() + config.teardown.size() +
                             config.model->entities * (config.create.size() + config.cleanup.size());
  Abilities abilities{
      .mix = config.mix,
      .visibility = visibility_of(config),
      .one_call_per_actor =
          config.endpoint.is_socket() && (config.actors.size() > 1 || config.endpoint.reads_pushed),
      .may_disconnect = !config.connection_scope && !config.endpoint.reads_pushed,
      .may_restart = !config.restart.empty(),
      .clock_speed = config.clock.speed,
      .test_clock = !config.clock.advance.empty(),
      .sequence_cost =
          std::max(0.5, static_cast<double>(around) /
                            static_cast<double>(1 + config.observe.size() * config.model->entities)),
  };
  for (const EventBinding& event : config.events) {
    const RequestSpec& last = event.requests.back();
    // Without a reply of its own, a request has no end to overlap or to break off before.
    const bool is_exchange = !last.close && last.replies > 0 && !last.awaits_push;
    abilities.events.add({event.race && is_exchange && !config.connection_scope,
                          event.interrupt && is_exchange && last.command.empty(), event.weight, last.via});
    abilities.one_call_per_actor =
        abilities.one_call_per_actor || (last.close && config.endpoint.is_socket());
  }
  return abilities;
}

}  // namespace misstep
