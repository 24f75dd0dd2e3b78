#pragma once

#include <span>
#include <vector>

#include "misstep/config/renewals.hpp"
#include "misstep/model/premise.hpp"

namespace misstep {

// Lists beforehand all that the model allows a script to see. The oracle cannot: it judges replies and times
// that have happened. Throws TooManyChoices where the list would be too long, or the model does not say.
class Forecast {
 public:
  // Why a reply may say nothing of its call.
  enum class Doubt {
    none,
    echo,     // the system may answer as it did the call that was broken off
    cut_off,  // the target is restarted meanwhile, so only acceptance counts
  };

  explicit Forecast(const Config& config);

  const Configuration& first_configuration() const { return ways_.front().world.configuration; }
  // A script's requests are written beforehand, so every way must agree on the variables in them.
  void require(const Premises& premises) const;

  void begin_step();
  void wait(Duration length);  // in the model's time
  // The call gets no verdict, so it may take effect at any later time, or never.
  void break_off(const Call& call);

  // These two give the alternatives that `expect` in runtime/common.sh takes.
  std::vector<Value> replies_to(std::span<const Call> calls, Doubt doubt = Doubt::none);
  std::vector<Value> reply_to_read(const RequestSpec& spec, EntityId entity);

 private:
  // Times count the waits alone, so the script's real time is never behind them.
  struct Countdown {
    EntityId entity{};
    TimerId timer{};
    std::size_t since = 0;  // the step that set it off
    Duration earliest{}, latest{};

    bool operator==(const Countdown&) const = default;
  };
  struct Underway {
    Call call;
    std::optional<std::size_t> reply;   // which of the step's; none where it was broken off
    const Transition* begun = nullptr;  // where only its `then` is left

    bool operator==(const Underway&) const = default;
  };
  struct World {
    Configuration configuration;
    std::vector<Countdown> countdowns;
    std::vector<Underway> underway;

    bool operator==(const World&) const = default;
  };
  struct Verdict {
    bool accepted = false;
    Value::List outputs;
    // In a race, a reply may show the entity later than its own effect, and a refusal also earlier.
    std::vector<Configuration> shown;

    bool operator==(const Verdict&) const = default;
  };
  // One way in which things may have gone since the last reply.
  struct Way {
    World world;
    std::size_t from = 0;
    Value::List after;  // how much real time must have passed for it
    std::vector<Verdict> verdicts;
    bool has_just_changed = false;  // by a timer or a call in the air, perhaps after a value was fetched

    void let_replies_show();  // the present configuration
    bool operator==(const Way&) const = default;
  };

  void add(Way way);
  void let_things_happen();
  bool is_overdue(const Countdown& countdown) const;
  void fire(const Way& way, std::size_t countdown);
  void carry_on(const Way& way, std::size_t underway);
  bool may_be_outdated(const Way& way, const Call& call) const;
  void move(World& world, const Successor& successor, const Countdown& start) const;
  void start_timer(World& world, TimerId timer, Countdown start) const;
  Value::Object readings(std::span<const Configuration> shown, const RequestSpec& spec,
                         EntityId entity) const;
  Value pattern_for(const Call& call, const Verdict& verdict, std::span<const Configuration> shown) const;
  template <typename Pattern>
  std::vector<Value> alternatives(const Pattern& pattern_of);

  const Config& config_;
  const Model& model_;
  Renewals renewals_;
  bool test_clock_;
  std::vector<Way> ways_;
  std::vector<Call> calls_;                       // of the step whose replies are being listed
  std::vector<Duration> step_began_{Duration()};  // step 0 makes the entities
  Duration now_{};
  std::size_t last_reply_step_ = 0;
  std::size_t last_wait_step_ = 0;
};

}  // namespace misstep
