#pragma once

#include <functional>
#include <vector>

#include "starting_gate.hpp"
#include "surroundings.hpp"

namespace misstep {

// What to ask, beyond the request itself.
struct Errand {
  Role role = Role::event;
  RequestContext context;
  Kept* keeps = nullptr;
  Stop* stop = nullptr;
  std::vector<Exchange>* evidence = nullptr;
  Belongings* belongings = nullptr;  // of the sequence that asks, if one does
  std::size_t call = 0;              // its place in a race
  unsigned lane = 0;
  bool serves_restart = false;

  // These apply to the first try of the last request.
  const Break* how_broken = nullptr;
  StartingGate* gate = nullptr;
  std::function<void()> on_sent;
};

struct Answer {
  enum class Snag {
    none,
    stopped,
    not_sent,      // the target cannot be reached, or logging in fails
    disconnected,  // the connection that held the state is gone
    stuck,         // still busy, or `until` still false, after the timeout
    lacks_keep,    // a value that `keep` used to find is missing
  };

  Snag snag = Snag::none;
  Told told = Told::unknown;
  Fate fate = Fate::not_sent;
  int status = 0;
  const RequestSpec* spec = nullptr;
  Instant sent;  // of the first request that may have had an effect
  Instant received;
  std::vector<Value> reads;  // beside spec->reads
  std::string problem;
  bool has_unsure_token = false;  // a refusal holds a word that may be a new token, or a complaint

  bool is(Told wanted) const { return snag == Snag::none && told == wanted; }
  bool says_gone() const { return status == 404 || status == 410; }
  // As if the request had been broken off, for a reply that says nothing of the model.
  Answer without_verdict() const {
    return {.fate = Fate::broken_off, .spec = spec, .sent = sent, .received = received};
  }
};

// The sessions of one sequence. It gets a request its final answer: it connects, logs in, and asks again
// where the target says that nothing was done.
class Conversation {
 public:
  explicit Conversation(Surroundings& surroundings, bool for_login = false);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation();

  // The first answer that is not an acceptance, or else the last. Throws Unsendable, or InputError.
  Task<Answer> ask(std::span<const RequestSpec> requests, const Errand& errand);

  // Makes sure of a login that is newer than `generation`. Gives what went wrong, or nothing.
  static Task<std::string> log_in(Surroundings& surroundings, std::uint64_t generation, Stop& stop);

 private:
  bool is_login() const { return first_session_ == index_of(login_session); }
  Task<Answer> ask_one(const RequestSpec& spec, const Errand& errand, bool is_last);
  Task<std::optional<Answer>> open(const RequestSpec& spec, const Errand& errand);
  Channel channel_of(const RequestSpec& spec, const Errand& errand) const;
  bool needs_opening(const RequestSpec& spec, const Errand& errand) const;
  // Tells the reply, keeps and reads from it, and files it as evidence. Says whether `until` holds.
  bool take_reply(const Errand& errand, Request request, Reply reply, Answer& answer);
  void keep_new_credentials(const ReplyScope& scope, const Errand& errand, Answer& answer);
  void store(const Keep& keep, Value value, const Errand& errand);
  void keep_from(const ReplyScope& scope, std::string_view url, const Errand& errand, Answer& answer);

  Surroundings& surroundings_;
  std::uint64_t first_session_;
  std::vector<Channel> opened_;
};

// The mistake of a request that has never been accepted, with its last exchange.
InputError never_accepted(const Surroundings& surroundings, const Answer& answer, const Exchange& exchange);

}  // namespace misstep
