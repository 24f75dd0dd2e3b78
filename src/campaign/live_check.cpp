#include "misstep/campaign/live_check.hpp"

#include "evidence.hpp"
#include "misstep/model/breadth_first.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep {
namespace {

// Without waiting, which could take a night. An event that is valid nowhere within reach is sent to be
// refused.
Steps way_to_event(const Model& model, EventId event) {
  StateSpace space(model);
  for (const Effect wanted : {Effect::accept, Effect::refuse, Effect::unclear}) {
    Frontier frontier(space.starts().front(), 0, most_nodes_searched(model));
    while (const auto place = frontier.next()) {
      for (const Edge& edge : space.edges(place->node)) {
        if (edge.timer) continue;
        if (edge.effect != Effect::unclear) frontier.follow(edge);
        if (edge.call.event == event && edge.effect == wanted)
          return space.steps_of(space.starts().front(), frontier.path(&edge));
      }
    }
  }
  return {};
}

class CleanupWatch final : public Ledger {
 public:
  explicit CleanupWatch(Executor& executor) : executor_(executor) { executor.set_ledger(this); }
  ~CleanupWatch() override { executor_.set_ledger(nullptr); }

  void record(const Belongings& /*belongings*/) override {}
  void release(const Belongings& /*belongings*/, bool cleaned) override { has_worked = cleaned; }

  bool has_worked = true;

 private:
  Executor& executor_;
};

}  // namespace

Task<EventCheck> check_event(Executor& executor, EventId event, Stop& stop) {
  const Model& model = *executor.config().model;
  EventCheck check{.event = model.events[event].name};
  const Steps steps = way_to_event(model, event);
  if (steps.empty()) {
    check.trouble = "it is skipped wherever it could be sent without a wait";
    co_return check;
  }
  FixedSteps source(steps);
  const CleanupWatch cleanup(executor);
  const SequenceOptions options{.stop = &stop, .end_at_lost_reply = true};
  const Trace trace = co_await executor.run(source, options);

  check.cleaned_up = cleanup.has_worked;
  check.trouble = trace.trouble;
  check.preparation = preparation_of(executor, trace);
  if (trace.failure) check.failure = finding_of(executor, trace);
  if (trace.records.empty()) co_return check;
  for (const Step& step : trace.steps(trace.records.size() - 1)) check.way.push_back(describe(model, step));
  check.step = evidence_of(executor, trace.records.back(), trace.began);
  check.reading = last_answer_of(executor, trace);
  co_return check;
}

}  // namespace misstep
