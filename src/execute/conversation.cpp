#include "conversation.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/core.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

using namespace std::chrono_literals;

// Awaits a driver's completion, which may come before the send returns.
class Sending {
 public:
  Sending(Driver& driver, const Request& request, const Errand* manner) {
    Driver::Completion done = [this](Reply reply) {
      reply_ = std::move(reply);
      if (awaiter_) awaiter_.resume();
    };
    if (manner != nullptr && manner->gate != nullptr) {
      const auto ready = [manner](Driver::Release release) {
        manner->gate->arrive(manner->call, std::move(release));
      };
      driver.send_held(request, ready, std::move(done));
    } else if (manner != nullptr && manner->how_broken != nullptr) {
      driver.send_broken(request, *manner->how_broken, std::move(done));
    } else {
      driver.send(request, std::move(done));
    }
    if (manner != nullptr && manner->on_sent) manner->on_sent();
  }
  Sending(const Sending&) = delete;
  Sending& operator=(const Sending&) = delete;

  bool await_ready() const { return reply_.has_value(); }
  void await_suspend(std::coroutine_handle<> awaiter) { awaiter_ = awaiter; }
  Reply await_resume() { return std::move(*reply_); }

 private:
  std::optional<Reply> reply_;
  std::coroutine_handle<> awaiter_;
};

std::optional<std::time_t> http_date(const std::string* header) {
  std::tm date{};
  if (header == nullptr || strptime(header->c_str(), "%a, %d %b %Y %T GMT", &date) == nullptr)
    return std::nullopt;
  return timegm(&date);
}

std::optional<Duration> retry_after(const Reply& reply) {
  const std::string* header = find_header(reply.headers, "Retry-After");
  if (header == nullptr) return std::nullopt;
  Duration pause = parse_duration(*header + "s").value_or(1s);
  if (const std::optional<std::time_t> date = http_date(header)) {
    // By the target's own clock, where it tells that.
    const std::time_t now = http_date(find_header(reply.headers, "Date")).value_or(std::time(nullptr));
    pause = std::chrono::seconds(*date - now);
  }
  return std::clamp<Duration>(pause, 0s, 5min);
}

// A reply that an expression cannot be evaluated on lacks the value, like one in which its path leads
// nowhere.
Value value_or_null(const Expression& expression, const Scope& scope, bool has_worked) try {
  return expression.evaluate(scope);
} catch (const InputError&) {
  if (!has_worked) throw;
  return {};
}

// A command that has never started is a mistake in the config.
void require_runnable(Surroundings& shared, const Answer& answer) {
  const void* command = &answer.spec->command;
  if (answer.fate != Fate::unusable) shared.things_that_worked.insert(command);
  if (shared.things_that_worked.contains(command)) return;
  throw InputError(answer.spec->location, answer.problem,
                   "a program is looked for in PATH; write './NAME' for one beside the config");
}

// Where the verdict has no rule of its own, it is what `accepted` leaves over.
std::string rule_behind(const Answer& answer) {
  const Telling& telling = answer.spec->telling;
  for (const auto& [rule, told] : telling_order) {
    if (told == answer.told && telling.*rule)
      return fmt::format(", since '{}' holds", (telling.*rule)->text());
  }
  return telling.accepted ? fmt::format(", since '{}' does not hold", telling.accepted->text()) : "";
}

// A cut could leave part of a secret that is no longer known for one, so it comes after the masking.
std::string end_of_errors(std::string_view errors, const Secrets& secrets) {
  constexpr std::size_t most_bytes = 2000;
  return ending_of(secrets.mask(errors), most_bytes);
}

std::string shown_problem(const Reply& reply, const Secrets& secrets) {
  constexpr std::size_t most_bytes = 600;
  std::string problem = shortened(secrets.mask(reply.problem), most_bytes);
  if (const std::string* errors = find_header(reply.headers, "stderr")) {
    problem += ", after saying: " + end_of_errors(trimmed(*errors), secrets);
  }
  return printable(problem);
}

// An actor that sends nothing of the login's may have signed in by itself, and must not become that user.
bool may_be_another_user(const Config& config, const RequestSpec& spec, Role role) {
  if (spec.via == 0 || !config.endpoint.is_http() || (role != Role::event && role != Role::observe))
    return false;
  const auto is_sent = [&](const Keep& keep) { return spec.uses(config.kept_names[keep.name]); };
  return std::ranges::none_of(
      config.login, [&](const RequestSpec& each) { return std::ranges::any_of(each.keeps, is_sent); });
}

// Where a refusal holds no new token, it may well hold a complaint in its place.
bool may_be_a_token(const Value& value, std::string_view old_token) {
  if (value.is_null() || value == Value("") || value.if_list() != nullptr || value.if_object() != nullptr)
    return false;
  return std::ranges::count(to_text(value), ' ') == std::ranges::count(old_token, ' ');
}

Answer snagged(Answer answer, Answer::Snag snag, std::string problem = {}) {
  answer.snag = snag;
  if (!problem.empty()) answer.problem = std::move(problem);
  return answer;
}

}  // namespace

Conversation::Conversation(Surroundings& surroundings, bool for_login)
    : surroundings_(surroundings),
      first_session_(for_login ? index_of(login_session) : surroundings.last_session + 1) {
  if (!for_login) surroundings.last_session += surroundings.config.actors.size();
}

Conversation::~Conversation() {
  if (is_login()) return;
  for (std::size_t actor = 0; actor < surroundings_.config.actors.size(); ++actor) {
    surroundings_.drivers.target->end_session(static_cast<SessionId>(first_session_ + actor));
  }
}

Task<Answer> Conversation::ask(std::span<const RequestSpec> requests, const Errand& errand) {
  if (requests.size() == 1) return ask_one(requests.front(), errand, true);
  return [](Conversation& self, std::span<const RequestSpec> all, const Errand& shared) -> Task<Answer> {
    Answer answer{.told = Told::accepted, .fate = Fate::answered};
    std::optional<Instant> first_sent;
    for (const RequestSpec& spec : all) {
      answer = co_await self.ask_one(spec, shared, &spec == &all.back());
      answer.sent = first_sent.emplace(first_sent.value_or(answer.sent));
      if (!answer.is(Told::accepted)) break;
    }
    co_return answer;
  }(*this, requests, errand);
}

Task<Answer> Conversation::ask_one(const RequestSpec& spec, const Errand& errand, bool is_last) {
  constexpr int most_logins = 3;  // a fresh token can run out while its request waits for a turn
  constexpr int most_hang_ups = 3;
  Surroundings& shared = surroundings_;
  Answer answer{.spec = &spec};
  std::optional<Instant> first_try;
  std::optional<Instant> first_effect;
  Duration pause = 5ms;
  for (int logins = 0, hang_ups = 0;;) {
    if (needs_opening(spec, errand)) {
      if (std::optional<Answer> instead = co_await open(spec, errand)) co_return std::move(*instead);
    }
    if (spec.command.empty() && errand.role != Role::restart && !shared.link.take_turn()) {
      // A restart may itself be waiting for a login or a connection.
      const bool despite_restart = is_login() || errand.serves_restart;
      if (!co_await shared.link.wait_for_turn(*errand.stop, despite_restart))
        co_return snagged(answer, Answer::Snag::stopped);
      // The target may have hung up meanwhile, as it does after a QUIT.
      if (needs_opening(spec, errand)) {
        if (++hang_ups <= most_hang_ups) continue;
        co_return snagged(answer, Answer::Snag::not_sent,
                          "the target closes each connection before `rate` gives its request a turn");
      }
    }
    const std::uint64_t generation = shared.login.generation;
    Request request = render(spec, errand.context);
    request.channel = channel_of(spec, errand);
    Sending sending(spec.command.empty() ? *shared.drivers.target : *shared.drivers.commands, request,
                    is_last && !first_try ? &errand : nullptr);
    Reply reply = co_await sending;

    first_try = first_try.value_or(reply.sent);
    const bool overdue = reply.sent - *first_try > spec.timeout;
    const std::optional<Duration> asked_pause = reply.status >= 400 ? retry_after(reply) : std::nullopt;
    const bool finished = take_reply(errand, std::move(request), std::move(reply), answer);
    if (answer.told == Told::expired) {
      if (is_login() || shared.config.login.empty() || ++logins > most_logins) {
        co_return snagged(answer, Answer::Snag::not_sent, "the target does not accept the login");
      }
      const std::string problem = co_await log_in(shared, generation, *errand.stop);
      if (errand.stop->requested()) co_return snagged(answer, Answer::Snag::stopped);
      if (!problem.empty()) co_return snagged(answer, Answer::Snag::not_sent, problem);
      if (may_be_another_user(shared.config, spec, errand.role))
        co_return snagged(answer, Answer::Snag::not_sent, "the session of a `via` actor has run out");
      shared.drivers.target->adopt_login(channel_of(spec, errand).session);
      continue;
    }
    if (!spec.command.empty()) require_runnable(shared, answer);
    const bool undone = answer.fate == Fate::not_sent || answer.fate == Fate::unusable;
    if (undone && (overdue || shared.link.is_down() || answer.fate == Fate::unusable)) {
      co_return snagged(answer, Answer::Snag::not_sent);
    }
    if (!undone && answer.told != Told::busy) {
      answer.sent = first_effect.emplace(first_effect.value_or(answer.sent));
      if (finished) co_return answer;
    }
    if (overdue) co_return snagged(answer, Answer::Snag::stuck);
    pause = std::min<Duration>(pause * 2, 250ms);
    if (answer.told == Told::busy && answer.status == 429) shared.link.back_off(asked_pause.value_or(pause));
    if (!co_await errand.stop->sleep_until(shared.loop.now() + std::max(pause, asked_pause.value_or(0s)))) {
      co_return snagged(answer, Answer::Snag::stopped);
    }
  }
}

Channel Conversation::channel_of(const RequestSpec& spec, const Errand& errand) const {
  if (is_login()) return {login_session, 0};
  return {static_cast<SessionId>(first_session_ + spec.via), errand.lane};
}

bool Conversation::needs_opening(const RequestSpec& spec, const Errand& errand) const {
  const Config& config = surroundings_.config;
  return config.endpoint.is_socket() &&
         (config.greeting || !config.connect.empty() || config.connection_scope) &&
         errand.role != Role::connect && spec.command.empty() && (!spec.close || config.connection_scope) &&
         !surroundings_.drivers.target->is_open(channel_of(spec, errand));
}

// Gives an answer only where the request itself is not to be sent.
Task<std::optional<Answer>> Conversation::open(const RequestSpec& spec, const Errand& errand) {
  const Config& config = surroundings_.config;
  const Channel channel = channel_of(spec, errand);
  if (std::ranges::count(opened_, channel) == 0) {
    opened_.push_back(channel);
  } else if (config.connection_scope && errand.role != Role::cleanup && errand.role != Role::teardown) {
    const Instant now = surroundings_.loop.now();
    const Reply closed{
        .fate = Fate::closed, .problem = "the connection is closed", .sent = now, .received = now};
    const Told told = tell(ReplyScope(spec, errand.context, closed));
    Answer answer{.told = told, .fate = Fate::closed, .spec = &spec, .sent = now, .received = now};
    answer.reads.resize(spec.reads.size());
    const bool is_reply = errand.role == Role::event && told == Told::refused;
    co_return snagged(answer, is_reply ? Answer::Snag::none : Answer::Snag::disconnected);
  }

  std::vector<Exchange> evidence;
  const Errand opening{.role = Role::connect,
                       .context = errand.context,
                       .keeps = errand.keeps,
                       .stop = errand.stop,
                       .evidence = &evidence,
                       .lane = errand.lane,
                       .serves_restart = errand.role == Role::restart};
  std::vector<RequestSpec> requests = config.connect;
  if (config.greeting) requests.insert(requests.begin(), *config.greeting);
  for (RequestSpec& request : requests) {
    request.via = spec.via;
    Answer answer = co_await ask_one(request, opening, false);
    const bool is_greeting = config.greeting && &request == requests.data();
    if (answer.is(Told::accepted) || (is_greeting && answer.fate == Fate::answered)) continue;
    if (!is_greeting && (answer.is(Told::refused) || answer.is(Told::unmatched)) &&
        !surroundings_.things_that_worked.contains(&config.connect)) {
      throw never_accepted(surroundings_, answer, evidence.back());
    }
    answer.spec = &spec;
    co_return snagged(answer, answer.snag == Answer::Snag::stopped ? answer.snag : Answer::Snag::not_sent,
                      "a new connection could not be opened: " + answer.problem);
  }
  surroundings_.things_that_worked.insert(&config.connect);
  co_return std::nullopt;
}

bool Conversation::take_reply(const Errand& errand, Request request, Reply reply, Answer& answer) {
  constexpr std::size_t most_bytes_kept = 16 << 10;
  const RequestSpec& spec = *answer.spec;
  const ReplyScope scope(spec, errand.context, reply);
  answer.told = tell(scope);
  answer.fate = reply.fate;
  answer.status = reply.status;
  answer.sent = reply.sent;
  answer.received = reply.received;
  surroundings_.secrets.learn(request, scope);
  if (errand.role == Role::login) {  // even from a reply that the config takes for a refusal
    for (const Keep& keep : spec.keeps) surroundings_.secrets.add(value_or_null(keep.value, scope, true));
    surroundings_.secrets.study(request, reply);  // for the tokens that it does not keep
  }
  if ((errand.role == Role::event || errand.role == Role::observe) &&
      find_header(reply.headers, "Set-Cookie") != nullptr)
    surroundings_.renews_cookies = true;
  if (!reply.problem.empty()) reply.problem = shown_problem(reply, surroundings_.secrets);
  answer.problem = reply.problem;
  if (spec.command.empty()) surroundings_.link.note(reply, answer.told);
  if (!spec.command.empty() && errand.role != Role::restart) surroundings_.link.count_command();

  const bool has_verdict = answer.told == Told::accepted || answer.told == Told::refused;
  const bool finished = !has_verdict || !spec.until || value_or_null(*spec.until, scope, true) == Value(true);
  answer.reads.clear();
  if (answer.told == Told::accepted && finished) {
    keep_from(scope, request.url, errand, answer);
  } else {
    keep_new_credentials(scope, errand, answer);
  }
  if (has_verdict && finished) {
    for (const Read& read : spec.reads) {
      const bool forgiven = answer.told == Told::refused || surroundings_.reads_that_worked[read.number];
      if (!answer.reads.emplace_back(value_or_null(read.value, scope, forgiven)).is_null()) {
        surroundings_.reads_that_worked[read.number] = true;
      }
    }
  }
  if (errand.evidence != nullptr) {
    for (std::string* body : {&request.body, &reply.body}) {
      if (body->size() > most_bytes_kept) *body = body->substr(0, most_bytes_kept);
    }
    reply.headers = without_plumbing(reply.headers);  // which would be most of a sequence's memory
    errand.evidence->push_back({errand.role, errand.call, std::move(request), std::move(reply), answer.told});
  }
  return finished;
}

void Conversation::keep_from(const ReplyScope& scope, std::string_view url, const Errand& errand,
                             Answer& answer) {
  Surroundings& shared = surroundings_;
  for (const Keep& keep : scope.spec().keeps) {
    const void* identity = &keep.value.root();
    Value value =
        value_or_null(keep.value, scope, keep.may_lack || shared.things_that_worked.contains(identity));
    if (!value.is_null()) {
      shared.things_that_worked.insert(identity);
      if (keep.is_followed_location) value = resolved_location(url, to_text(value));
      store(keep, std::move(value), errand);
      continue;
    }
    if (keep.may_lack) continue;
    answer = snagged(answer, Answer::Snag::lacks_keep,
                     fmt::format("'{}' finds nothing in the reply", keep.value.text()));
    if (shared.things_that_worked.contains(identity)) continue;
    // A login's reply holds a token that is not yet known as one.
    throw InputError(keep.value.location(), answer.problem,
                     errand.role == Role::login ? "the reply is not shown, since it may hold a secret"
                                                : "the reply was:\n" + shared.secrets.show(scope.reply()));
  }
}

// A one-time token is spent whatever the answer is.
void Conversation::keep_new_credentials(const ReplyScope& scope, const Errand& errand, Answer& answer) {
  for (const Keep& keep : scope.spec().keeps) {
    if (!keep.is_spent) continue;
    Value value = value_or_null(keep.value, scope, true);
    const std::string old_token = to_text(kept_value(errand.context, keep.name));
    if (!may_be_a_token(value, old_token)) continue;
    if (std::abs(std::ssize(to_text(value)) - std::ssize(old_token)) <= 1 + std::ssize(old_token) / 4) {
      store(keep, std::move(value), errand);
    } else {
      answer.has_unsure_token = true;
    }
  }
}

void Conversation::store(const Keep& keep, Value value, const Errand& errand) {
  if (errand.keeps == nullptr) return;
  const bool is_shared = keep.is_the_sequences && errand.belongings != nullptr;
  Value& kept = (is_shared ? errand.belongings->sequence.kept : *errand.keeps)[keep.name];
  if (errand.role == Role::event || errand.role == Role::observe)
    surroundings_.renewals.note(keep, kept, value);
  kept = std::move(value);
  if (errand.belongings != nullptr) surroundings_.record(*errand.belongings);
}

InputError never_accepted(const Surroundings& surroundings, const Answer& answer, const Exchange& exchange) {
  return {answer.spec->location,
          fmt::format("the target does not accept '{}': its reply counts as {}{}", to_text(exchange.role),
                      to_text(answer.told), rule_behind(answer)),
          fmt::format("the request was:\n{}\nand the reply:\n{}", surroundings.secrets.show(exchange.request),
                      surroundings.secrets.show(exchange.reply))};
}

}  // namespace misstep
