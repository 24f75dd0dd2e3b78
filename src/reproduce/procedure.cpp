#include "procedure.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "forecast.hpp"
#include "misstep/core/text.hpp"
#include "misstep/model/step_format.hpp"
#include "request_functions.hpp"
#include "shell.hpp"

namespace misstep {
namespace {

std::string shell_function(std::string_view name, const std::string& lines) {
  return lines.empty() ? fmt::format("{}() {{ :; }}\n\n", name)
                       : fmt::format("{}() {{\n{}}}\n\n", name, lines);
}

std::string expect_line(const std::vector<Value>& alternatives) {
  std::vector<std::string> words;
  words.reserve(alternatives.size());
  for (const Value& alternative : alternatives) words.push_back(shell_quoted(to_json(alternative)));
  return "  expect " + joined(words, " \\\n    ") + "\n";
}

std::string_view word_for(const Step& step, const Endpoint& endpoint) {
  const bool resets = step.interrupt == Interrupt::abandoned && step.reset && endpoint.is_socket();
  return resets ? "reset" : to_text(step.interrupt);
}

class ProcedureWriter {
 public:
  ProcedureWriter(const Finding& finding, const Config& config)
      : finding_(finding), config_(config), model_(*config.model), requests_(config) {}

  std::string write(std::span<const Step> steps) {
    std::string text = shell_function("log_in", login_lines());
    if (config_.endpoint.is_socket()) text += shell_function("on_connect", connect_lines());
    std::string preparing = each_of(config_.setup, context_for({}), "setup", "must");
    for (const EntityId entity : entities())
      preparing += each_of(config_.create, context_for(entity), "create", "must");
    text += shell_function("prepare", preparing);
    text += shell_function("steps", lines_of(steps));
    if (restarts_)
      text += shell_function("restart_target", each_of(config_.restart, context_for({}), "restart", "must"));
    text += shell_function("clean_up", cleanup_lines());
    return fmt::format("{}{}read -r -d '' rules <<'RULES'\n{}RULES\n", text, requests_.functions(),
                       requests_.rules());
  }

 private:
  std::vector<EntityId> entities() const {
    std::vector<EntityId> all;
    while (all.size() < model_.entities) all.push_back(static_cast<EntityId>(all.size()));
    return all;
  }

  RequestContext context_for(EntityId entity, const Call* call = nullptr) {
    return {.config = &config_,
            .entity_id = entity,
            .configuration = believed_ ? &*believed_ : nullptr,
            .call = call,
            .nonce = ++nonces_,
            .elapsed = elapsed_};
  }

  std::string each_of(std::span<const RequestSpec> specs, const RequestContext& context,
                      std::string_view purpose, std::string_view verb) {
    std::string lines;
    for (const RequestSpec& spec : specs)
      lines += fmt::format("  {} {}\n", verb, requests_.function_for(spec, context, purpose));
    return lines;
  }

  std::string login_lines() {
    const std::string lines = each_of(config_.login, context_for({}), "login", "via=login must");
    return lines.empty() ? lines : lines + "  share_login\n";
  }

  std::string connect_lines() {
    const std::string greeting =
        config_.greeting ? each_of({&*config_.greeting, 1}, context_for({}), "greeting", "must") : "";
    return greeting + each_of(config_.connect, context_for({}), "connect", "must");
  }

  // Each runs only if all that it needs was kept, since half a URL could name much more than one entity.
  std::string tidying_lines(const Requests& specs, EntityId entity, std::string_view purpose) {
    std::string lines;
    for (const RequestSpec& spec : specs) {
      const RequestContext context = context_for(entity);
      if (!requests_.can_send(spec, context)) continue;
      lines += "  ";
      for (const std::string& key : requests_.keys_needed(spec, context))
        lines += fmt::format("[[ -v kept[{}] ]] && ", key);
      lines += fmt::format("(ask {})\n", requests_.function_for(spec, context, purpose));
    }
    return lines;
  }

  std::string cleanup_lines() {
    std::string lines;
    for (const EntityId entity : entities()) lines += tidying_lines(config_.cleanup, entity, "cleanup");
    return lines + tidying_lines(config_.teardown, {}, "teardown");
  }

  std::string lines_of(std::span<const Step> steps) {
    try {
      forecast_.emplace(config_);
      for (const Step& step : steps) {
        add_step(step, static_cast<std::size_t>(&step - steps.data()) + 1);
        // Waiting for reads to settle would outlast a short state, so they are left out where they can be.
        if (config_.settle.count() == 0 || &step == &steps.back() || has_values_that_lag()) add_reads();
      }
      if (finding_.kind == FaultKind::over_limit) add_gauge_check();
    } catch (const TooManyChoices&) {
      lines_ += "  give_up 'From here on, the model allows too much to list. Use misstep replay.'\n";
    }
    return lines_;
  }

  void add_step(const Step& step, std::size_t number) {
    lines_ += fmt::format("{}  step {} {}\n", number > 1 ? "\n" : "", number,
                          shell_quoted(printable(describe(model_, step))));
    forecast_->begin_step();
    believed_ = forecast_->first_configuration();
    std::vector<Call> calls;
    calls.reserve(step.calls.size());
    for (const Call& call : step.calls) {
      forecast_->require(premises_of(model_, config_.events[call.event].requests, *believed_, call.entity));
      calls.push_back(with_computed_arguments(model_, *believed_, call));
    }
    const auto broken = std::exchange(broken_, std::nullopt);
    if (step.kind == Step::Kind::call)
      add_call(calls.front(), broken && broken->first == calls.front() ? broken->second : 0);
    if (step.kind == Step::Kind::race) add_race(calls, step.delay);
    if (step.kind == Step::Kind::interrupt) add_interrupt(calls.front(), step);
    if (step.kind == Step::Kind::wait) add_wait(step.delay);
    if (step.kind != Step::Kind::wait && !model_.timers.empty()) lines_ += "  mark\n";
  }

  bool has_values_that_lag() const {
    const Renewals renewals(config_);
    return keeps_anything(config_.observe) || std::ranges::any_of(model_.events.ids(), [&](EventId event) {
             return renewals.sends_fetched_value(event);
           });
  }

  // A call that repeats a broken one has its nonce.
  void add_call(const Call& call, std::uint64_t repeated_nonce) {
    RequestContext context = context_for(call.entity, &call);
    if (repeated_nonce != 0) context.nonce = repeated_nonce;
    const Requests& specs = config_.events[call.event].requests;
    std::vector<std::string> asks;
    for (const RequestSpec& spec : specs)
      asks.push_back("ask " + requests_.function_for(spec, context, model_.events[call.event].name));
    lines_ += "  " + joined(asks, " && ") + "\n";
    // Nothing tells when the target has seen a request that gets no reply.
    if (specs.back().close || specs.back().replies == 0)
      lines_ += fmt::format("  pause {}\n", config_.clock.slack.count());
    const bool may_echo = repeated_nonce != 0 && std::ranges::any_of(specs, [](const RequestSpec& spec) {
                            return spec.uses("nonce");
                          });
    lines_ += expect_line(
        forecast_->replies_to({&call, 1}, may_echo ? Forecast::Doubt::echo : Forecast::Doubt::none));
  }

  // Sends all but the last of a call's requests, and gives the function of the last.
  std::string lead_up_to(const Call& call) {
    const RequestContext context = context_for(call.entity, &call);
    const Requests& specs = config_.events[call.event].requests;
    const std::string& name = model_.events[call.event].name;
    lines_ += each_of(std::span(specs).first(specs.size() - 1), context, name, "must");
    return requests_.function_for(specs.back(), context, name);
  }

  void add_race(std::span<const Call> calls, Duration apart) {
    const auto last_request = [&](const Call& call) -> const RequestSpec& {
      return config_.events[call.event].requests.back();
    };
    const bool at_once =
        config_.endpoint.is_http() && apart.count() == 0 &&
        std::ranges::all_of(calls, [&](const Call& call) { return last_request(call).command.empty(); });
    std::string line = at_once ? "  race_at_once" : fmt::format("  race {}", apart.count());
    std::vector<std::size_t> actors;
    for (const Call& call : calls) {
      // An actor's first call goes on its own connection, and any other on a spare one.
      line += at_once ? " " : fmt::format(" {}:", std::ranges::count(actors, last_request(call).via));
      line += lead_up_to(call);
      if (config_.events[call.event].requests.size() > 1)
        lines_ += fmt::format("  keep_for_runner {}\n", actors.size());
      actors.push_back(last_request(call).via);
    }
    lines_ += line + "\n";
    lines_ += expect_line(forecast_->replies_to(calls));
  }

  void add_interrupt(const Call& call, const Step& step) {
    const std::string request = lead_up_to(call);
    if (step.interrupt == Interrupt::restart &&
        config_.endpoint.is_socket())  // or the restart would come first
      lines_ += fmt::format("  via={} connect_now\n", config_.events[call.event].requests.back().via);
    lines_ +=
        fmt::format("  interrupt {} {} {}\n", word_for(step, config_.endpoint), step.delay.count(), request);
    restarts_ = restarts_ || step.interrupt == Interrupt::restart;
    if (step.interrupt == Interrupt::stalled) {
      lines_ += expect_line(forecast_->replies_to({&call, 1}));
      return;
    }
    if (step.interrupt == Interrupt::restart) {
      lines_ += expect_line(forecast_->replies_to({&call, 1}, Forecast::Doubt::cut_off));
    } else {
      forecast_->break_off(call);
    }
    broken_ = {call, nonces_};
  }

  void add_wait(Duration length) {
    forecast_->wait(length);
    if (config_.clock.advance.empty()) {
      lines_ += fmt::format("  wait_for {}\n", scaled(length, 1 / config_.clock.speed).count());
      return;
    }
    elapsed_ += length;
    std::set<KeptKeys> moved;  // entities that share a clock name it by the same values
    for (const EntityId entity : entities()) {
      RequestContext context = context_for(entity);
      context.move = length;
      KeptKeys names;
      for (const RequestSpec& spec : config_.clock.advance) names.merge(requests_.keys_needed(spec, context));
      if (moved.insert(std::move(names)).second)
        lines_ += each_of(config_.clock.advance, context, "advance", "must");
    }
    lines_ += fmt::format("  pause {}\n", config_.clock.slack.count());
  }

  void add_reads() {
    believed_ = forecast_->first_configuration();
    if (config_.settle.count() > 0) lines_ += fmt::format("  pause {}\n", config_.settle.count());
    const bool own_connection = config_.endpoint.is_socket() && !config_.connection_scope;
    for (const EntityId entity : entities()) {
      for (const RequestSpec& spec : config_.observe) {
        const RequestContext context = context_for(entity);
        if (!requests_.can_send(spec, context)) continue;
        forecast_->require(premises_of(model_, {&spec, 1}, *believed_, entity));
        lines_ += each_of({&spec, 1}, context, "observe", own_connection ? "lane=observe ask" : "ask");
        lines_ += expect_line(forecast_->reply_to_read(spec, entity));
      }
    }
  }

  void add_gauge_check() {
    const auto limit = std::ranges::find(config_.limits, finding_.event, &GaugeLimit::gauge);
    for (const RequestSpec& spec : config_.gauges) {
      lines_ += each_of({&spec, 1}, context_for({}), "gauges", "must");
      if (limit == config_.limits.end() || std::ranges::count(spec.reads, limit->gauge, &Read::name) == 0)
        continue;
      lines_ += expect_line({Value::Object{{"at_most", Value::Object{{limit->gauge, limit->most}}}}});
    }
  }

  const Finding& finding_;
  const Config& config_;
  const Model& model_;
  RequestFunctions requests_;
  std::optional<Forecast> forecast_;
  std::optional<Configuration> believed_;  // for placeholders
  std::string lines_;
  std::uint64_t nonces_ = 0;
  std::optional<std::pair<Call, std::uint64_t>> broken_;  // the call of the step before, with its nonce
  Duration elapsed_{};
  bool restarts_ = false;
};

}  // namespace

std::string procedure_for(const Finding& finding, const Config& config, std::span<const Step> steps) {
  return ProcedureWriter(finding, config).write(steps);
}

}  // namespace misstep
