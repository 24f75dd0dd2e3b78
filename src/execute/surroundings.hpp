#pragma once

#include <set>

#include "losses.hpp"
#include "misstep/config/renewals.hpp"
#include "misstep/execute/executor.hpp"
#include "pool.hpp"

namespace misstep {

// The kept values of `login`, which serve every sequence. One sequence logs in while the others wait.
struct Login {
  Kept kept;
  std::uint64_t generation = 0;  // how often it has worked
  Instant renewed_at = Instant::min();
  bool under_way = false;
  Signal ended;
};

// A 404 from `cleanup` may mean that an event removed the entity, or that the URL is wrong. An entity that
// was made and sent no event tells which.
struct Cleanups {
  enum class Control { not_begun, under_way, done };

  bool has_worked = false;
  std::uint64_t told_gone = 0;
  Control control = Control::not_begun;
};

// What the sequences of one executor share.
struct Surroundings {
  Surroundings(Loop& its_loop, const Config& its_config, Drivers its_drivers);

  Identity fresh_identity();
  std::uint64_t fresh_nonce() { return ++last_nonce; }
  void record(const Belongings& belongings) const {
    if (ledger != nullptr) ledger->record(belongings);
  }

  Loop& loop;
  const Config& config;
  const Model& model;
  Drivers drivers;
  Link link;
  Secrets secrets;
  Login login;
  Pool pool;
  Renewals renewals;
  Losses losses;
  Cleanups cleanups;
  Ledger* ledger = nullptr;
  Stop patience;  // for cleaning up, which goes on after a sequence's own stop

  bool model_has_skips = false;
  bool model_has_unclear = false;
  std::uint64_t lost_replies = 0;
  std::multiset<std::string> ids_in_use;
  bool renews_cookies = false;  // the reply to an event or a read has set one

  // Whatever has worked once is not a mistake in the config when it fails later.
  std::vector<bool> reads_that_worked;
  std::set<const void*> things_that_worked;  // requests and keeps
  std::map<EventId, std::string> unsendable_events;

  // Names must differ from run to run even under one seed, since an earlier run may have left entities
  // behind.
  std::string run_word;
  std::int64_t last_serial = 0;
  std::uint64_t last_nonce = 0;
  std::uint64_t last_session = 0;
};

}  // namespace misstep
