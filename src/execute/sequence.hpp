#pragma once

#include <optional>
#include <set>

#include "hindsight.hpp"

namespace misstep {

// One sequence, from making its entities to cleaning them up. Its parts are in four files: sequence.cpp (its
// life), sequence_steps.cpp (sending), sequence_verdicts.cpp (judging) and sequence_doubts.cpp (kept values
// and variables gone stale).
class Sequence {
 public:
  Sequence(Surroundings& surroundings, StepSource& source, SequenceOptions options);

  Task<Trace> run();
  // Whether it failed at an `observe` that has never worked.
  bool has_unproven_read() const { return has_unproven_read_; }

 private:
  using Ending = Trace::Ending;

  Task<> prepare();
  Task<> make(const Requests& requests, Role role, Identity& identity);
  void hold_id_of(const Identity& entity);
  Task<> take_steps();
  Task<> finish();
  bool may_send(std::span<const Call> calls) const;
  Instant latest_arrival(std::size_t requests) const;
  void open_record(Step step, const Situation& situation);
  void note_outage();

  Task<> send_call(const Call& call);
  Task<> send_race(std::span<const Call> calls);
  void keep_after_race(std::span<const Call> calls, std::span<const Answer> answers,
                       std::span<const Identity> views);
  Task<> send_runner(const Call& call, const Errand& errand, Answer& answer);
  Task<> send_interrupted(const Call& call);
  Task<> restart_target(Signal& sent, const bool& under_way);
  Task<> wait(Duration length);
  Task<> advance_clock(Duration move);
  Task<> sleep_for(Duration length, bool is_long);
  Task<> observe();
  Task<> wait_out_lag();
  Task<> observe_unjudged();
  Task<> observe_with(const RequestSpec& spec, EntityId entity);
  Errand errand_for(Role role, EntityId entity, const Call* call = nullptr);

  void judge_calls(std::span<const Call> calls, std::span<const Answer> answers, bool is_retry = false);
  void note_lost_reply(const Answer& answer, const Call& call, bool in_a_race);
  bool has_verdict_or_ends(const Answer& answer, const Call* call, std::span<const Call> overlapping);
  Reading reading_of(const Answer& answer) const;
  void judge_read(const Answer& answer, EntityId entity, const Premises& premises);
  void judge(std::span<const Operation> operations);
  void pass_time();
  void conclude(Verdict verdict);
  void expect_working_keeps(EventId event) const;
  void expect_working_reads(const Answer& answer, bool output_matters) const;
  void lose_connection(const Answer& answer);
  Failure failure_here(FaultKind kind, std::string expected, std::string actual,
                       const Call* call = nullptr) const;
  void blame_step(Failure& failure, bool from_read) const;
  void fail(Failure failure);
  void suspect(Failure failure);
  void end(Ending ending, std::string trouble = {});

  void doubt_keeps_of(const RequestSpec& spec, EntityId entity);
  void doubt_after_race(std::span<const Call> calls, std::span<Answer> answers);
  bool may_be_turned_away_by(const Call& rival, const Answer& answer) const;
  bool may_have_sent_old_cookie(const Answer& answer) const;
  Instant values_date_from(Instant began) const;
  bool is_worth_waiting_out_lag(std::span<const Call> calls) const;
  bool may_have_sent_old_value(const Operation& operation) const;
  bool may_mislead(const Operation& operation) const;
  bool needs_doubted_value(std::span<const RequestSpec> requests, EntityId entity) const;
  Premises premises_of_call(const Call& call) const;
  bool have_premises(std::span<const Call> calls) const;
  bool may_be_outdated(std::span<const Call> calls, Instant from, Instant until) const;
  bool may_be_outdated(const Premises& of_read, Instant from, Instant until) const;

  StepRecord& record() { return trace_.records.back(); }
  const StepRecord& record() const { return trace_.records.back(); }
  bool is_over() const { return over_; }

  Surroundings& shared_;
  const Config& config_;
  const Model& model_;
  StepSource& source_;
  SequenceOptions options_;
  Conversation conversation_;
  Belongings belongings_;
  std::vector<std::multiset<std::string>::iterator> ids_held_;
  std::optional<Oracle> oracle_;
  std::optional<Hindsight> hindsight_;
  Configuration believed_;  // the first that may be true, as the step began: for placeholders
  Trace trace_;
  bool over_ = false;

  Instant created_;
  Instant observed_at_;        // when the last reads began, or else the entities were made
  Instant changed_at_;         // by `create`, or the last call that was not refused
  std::uint64_t disruptions_;  // the link's count, as far as this sequence can live with it
  std::uint64_t restarts_;
  bool waited_ = false;
  bool has_unproven_read_ = false;
  bool left_call_in_air_ = false;
  bool may_have_missed_a_cookie_ = false;  // in a lost reply, or under that of a rival
  bool may_be_revoked_ = false;  // a one-time token was sent twice, which a target may take for theft
  std::set<std::pair<EntityId, KeptId>> doubted_;  // the target may have replaced these kept values, unseen
  Duration elapsed_{};                             // on the test clock
  Duration latency_{};
  std::optional<std::pair<Call, std::uint64_t>> broken_call_;  // of the step before, with its nonce
};

}  // namespace misstep
