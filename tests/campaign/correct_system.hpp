#pragma once

#include <deque>

#include "support/random_table.hpp"
#include "support/simulation.hpp"

namespace misstep::simulation {

// What a config says of its system, and how bad the way to it is.
struct Conditions {
  explicit Conditions(random_table::Dice& dice)
      : test_clock(dice.one_in(3)),
        speed(test_clock ? 1 : dice.pick<int>({1, 10})),
        slack(dice.pick<Duration>({5ms, 50ms})),
        settle(dice.one_in(4) ? 300ms : 0ms),
        pace(dice.pick<Duration>({1ms, 10ms, 80ms})),
        weather(dice.pick<int>({8, 30, 1000})),
        in_replies(dice.pick<std::string>({"", "state: json.state", "state: json.state, own: json.own"})),
        in_reads(dice.pick<std::string>({"", "state: json.state", "own: json.own",
                                         "state: json.state, own: json.own, stock: json.stock"})) {}

  std::string yaml() const {
    std::string text = R"(
target: http://127.0.0.1:1
timeout: 1s
setup: {send: POST /things, keep: {group: json.id}}
create: {send: "POST /things/{{group}}/create", keep: {id: json.id}}
events: {"*": {send: "POST /things/{{id}}/{{event}}", json: "{{args}}"}}
teardown: DELETE /things/{{group}}
)";
    text += fmt::format("read: {{output: json.output, {}}}\n", in_replies);
    if (!in_reads.empty())
      text += fmt::format("observe: {{send: 'GET /things/{{{{id}}}}', read: {{{}}}}}\nsettle: {}\n", in_reads,
                          to_text(settle));
    return text + fmt::format("clock: {{slack: {}, {}}}\n", to_text(slack),
                              test_clock
                                  ? "advance: {send: 'POST /things/{{group}}/advance', json: {ms: '{{ms}}'}}"
                                  : fmt::format("speed: {}", speed));
  }

  bool test_clock;
  int speed;
  Duration slack;
  Duration settle;
  Duration pace;  // the most that each stage of a request takes
  int weather;    // one call in this many meets with some
  std::string in_replies;
  std::string in_reads;
};

// Does what its table says, and takes every liberty that the table and the conditions leave it.
class CorrectSystem {
 public:
  CorrectSystem(Loop& loop, const random_table::RandomTable& table, const Conditions& conditions,
                random_table::Dice& dice)
      : loop_(loop), table_(table), conditions_(conditions), dice_(dice) {}

  Task<Response> answer(const Visit& visit) {
    co_await dawdle();
    if (visit.id == 0)
      co_return Response{201, Value::Object{{"id", (groups_.emplace_back(), groups_.size())}}};
    if (visit.method == "GET")
      co_return dice_.one_in(conditions_.weather) ? Response{0}
                                                  : Response{200, lagging_view(things_[visit.id - 1])};
    if (visit.method == "DELETE") {
      groups_[visit.id - 1].is_gone = true;
      co_return Response{};
    }
    if (visit.event == "create") co_return create(groups_[visit.id - 1]);
    if (visit.event == "advance")
      co_return advance(groups_[visit.id - 1],
                        std::chrono::milliseconds(*visit.arguments["ms"].if_integer()));
    co_return co_await through_weather(visit);
  }

 private:
  struct Group;
  struct Thing {
    Group* group = nullptr;
    int state = 0;
    int own = 0;
    std::optional<Duration> due;  // on the clock that timers follow
    std::vector<std::pair<Instant, Value>> views;
  };
  struct Group {
    std::vector<Thing*> things;
    int stock = 0;
    Duration clock{};
    bool is_gone = false;
  };
  struct Order {
    Thing* thing;
    int event;
    int amount;
  };

  Duration up_to(Duration most) {
    return dice_.one_in(4) ? most * dice_.below(2) : most * dice_.below(1001) / 1000;
  }
  Task<> dawdle() { return loop_.sleep_for(up_to(conditions_.pace)); }
  Duration now_for(const Group& group) const {
    return conditions_.test_clock ? group.clock : loop_.now().time_since_epoch();
  }
  static random_table::Data data_of(const Thing& thing, int amount = 0) {
    return {thing.own, thing.group->stock, amount};
  }

  Response create(Group& group) {
    Thing& thing = things_.emplace_back(Thing{&group, dice_.below(table_.starts)});
    group.things.push_back(&thing);
    start_timer(thing, now_for(group));
    publish(group);
    return {201, Value::Object{{"id", things_.size()}}};
  }

  Response advance(Group& group, Duration move) {
    group.clock += move;
    loop_.set_alarm(loop_.now() + up_to(conditions_.slack),
                    [this, &group, shown = group.clock] { fire_timers(group, shown); });
    return {};
  }

  void publish(Group& group) {
    for (Thing* thing : group.things) {
      thing->views.emplace_back(loop_.now(), Value::Object{{"state", fmt::format("s{}", thing->state)},
                                                           {"own", thing->own},
                                                           {"stock", group.stock}});
    }
  }

  Value lagging_view(const Thing& thing) {
    const Instant moment = loop_.now() - up_to(conditions_.settle);
    auto view = thing.views.rbegin();
    while (view->first > moment && std::next(view) != thing.views.rend()) ++view;
    return view->second;
  }

  void start_timer(Thing& thing, Duration from) {
    const auto& timer = table_.rows[thing.state].timer;
    thing.due.reset();
    if (!timer) return;
    Duration length = Duration(std::chrono::seconds(timer->seconds > 0 ? timer->seconds : thing.own + 1)) /
                      conditions_.speed;
    if (!timer->is_exact) length = length / 4 + up_to(length * 3 / 4);
    if (!conditions_.test_clock)
      length = std::max<Duration>(1ms, length - conditions_.slack + up_to(2 * conditions_.slack));
    thing.due = from + length;
    if (!conditions_.test_clock)
      loop_.set_alarm(Instant(*thing.due),
                      [this, &thing, due = *thing.due] { fire_timers(*thing.group, due); });
  }

  void fire_timers(Group& group, Duration until) {
    const auto due_of = [](const Thing* thing) { return thing->due.value_or(Duration::max()); };
    while (!group.is_gone) {
      Thing& thing = *std::ranges::min(group.things, {}, due_of);
      if (due_of(&thing) > until) return;
      const Duration due = *std::exchange(thing.due, std::nullopt);
      const auto rules = allowed(table_.rows[thing.state].timer->rules, data_of(thing));
      if (!rules.empty()) apply(thing, dice_.pick(rules)->change, 0, false, dice_.one_in(2) ? due : until);
    }
  }

  void apply(Thing& thing, const random_table::Change& change, int amount, bool restarts, Duration when) {
    const random_table::Data data = dice_.pick(change.results(data_of(thing, amount)));
    thing.own = data.own;
    thing.group->stock = data.stock;
    const int before = std::exchange(thing.state, change.to.value_or(thing.state));
    if (restarts || thing.state != before) start_timer(thing, when);
    publish(*thing.group);
  }

  const random_table::Rule* choose(const Order& order) {
    const auto rules =
        allowed(table_.rows[order.thing->state].cells[order.event], data_of(*order.thing, order.amount));
    return rules.empty() ? nullptr : dice_.pick(rules);
  }

  Task<Response> through_weather(const Visit& visit) {
    const Value& amount = visit.arguments["amount"];
    const Order order{&things_[visit.id - 1], visit.event.back() - '0',
                      static_cast<int>(amount.number().value_or(0))};
    if (!visit.whole && (order.event == 0 || dice_.one_in(2))) co_return Response{0};
    if (visit.client_left || !visit.whole) {
      if (dice_.one_in(2)) co_await loop_.sleep_for(up_to(3s / conditions_.speed));
      const random_table::Rule* rule = choose(order);
      if (rule != nullptr && rule->interrupted && dice_.one_in(2)) {
        apply(*order.thing, *rule->interrupted, order.amount, false, now_for(*order.thing->group));
        co_return Response{0};
      }
    }
    switch (dice_.one_in(conditions_.weather) ? dice_.below(4) : -1) {
      case 0:
        co_return Response{429};
      case 1:
        co_return Response{0};
      case 2:
        co_await perform(order, 0s);
        co_return Response{0};
      case 3:
        late_.emplace_back(perform(order, up_to(3s / conditions_.speed))).start();
        co_return Response{504};
      default:
        co_return co_await perform(order, 0s);
    }
  }

  Task<Response> perform(Order order, Duration delay) {
    if (delay > 0s) co_await loop_.sleep_for(delay);
    Thing& thing = *order.thing;
    const random_table::Rule* rule = choose(order);
    if (rule != nullptr) apply(thing, rule->change, order.amount, rule->restarts, now_for(*thing.group));
    if (rule != nullptr && rule->then) {
      const int working = thing.state;
      co_await dawdle();
      if (thing.state == working || dice_.one_in(2))
        apply(thing, *rule->then, order.amount, false, now_for(*thing.group));
    }
    if (dice_.one_in(2)) co_await dawdle();  // it reads again after it commits
    Value::Object body = *thing.views.back().second.if_object();
    body.emplace_back("output", rule != nullptr && rule->output ? *rule->output : 9);
    co_return Response{rule == nullptr || rule->refuses ? 409 : 200, std::move(body)};
  }

  Loop& loop_;
  const random_table::RandomTable& table_;
  const Conditions& conditions_;
  random_table::Dice& dice_;
  std::deque<Group> groups_;
  std::deque<Thing> things_;
  std::list<Task<Response>> late_;
};

}  // namespace misstep::simulation
