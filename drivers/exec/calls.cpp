#include "calls.hpp"

#include <utility>

#include "../common/problems.hpp"

namespace misstep::drivers {

Calls::~Calls() {
  for (auto& [id, call] : calls_) {
    if (call.child) call.child->kill();
  }
}

std::int64_t Calls::open(Duration timeout, Driver::Completion done) {
  const std::int64_t id = ++opened_;
  Call& call = calls_[id];
  call.reply = {.fate = Fate::timed_out, .problem = no_reply_problem(timeout), .sent = steady_now()};
  call.done = std::move(done);
  call.alarm = std::make_unique<Alarm>(context_, [this, id] { end(id); });
  call.alarm->set_in(timeout);
  return id;
}

Calls::Call* Calls::find(std::int64_t id) {
  const auto found = calls_.find(id);
  return found == calls_.end() ? nullptr : &found->second;
}

void Calls::answer(std::int64_t id) {
  Call& call = calls_.at(id);
  call.reply.fate = Fate::answered;
  call.reply.problem.clear();
  call.child.reset();
  end(id);
}

void Calls::fail(std::int64_t id, Fate fate, std::string problem, Headers headers) {
  Call& call = calls_.at(id);
  call.reply.fate = fate;
  call.reply.problem = std::move(problem);
  call.reply.headers = std::move(headers);
  if (call.child) call.child->kill();
  call.alarm->set_in({});
}

void Calls::fail_all(Fate fate, const std::string& problem, const Headers& headers) {
  for (const auto& [id, call] : calls_) fail(id, fate, problem, headers);
}

void Calls::end(std::int64_t id) {
  Call call = std::move(calls_.extract(id).mapped());
  if (call.child) call.child->kill();
  call.reply.received = steady_now();
  call.done(std::move(call.reply));
}

}  // namespace misstep::drivers
