#pragma once

#include <array>
#include <deque>
#include <unordered_map>

#include "route.hpp"

namespace misstep {

// One call from one node, with all that an explanation can tell it by.
struct Act {
  // `arguments` is the item with these very arguments, and `place` is that at this very node.
  enum class Trait : std::uint8_t { none, event, from_state, to_state, item, arguments, place };
  // People list states in the order of a usual life, so a move to an earlier one `goes_back`.
  enum Marks : std::uint8_t {
    either = 0,
    accepted = 1,
    refused = 2,
    moves = 4,
    stays = 8,
    goes_back = 16,
    loops = accepted | stays
  };

  NodeId from{};
  const Edge* edge = nullptr;
  std::array<std::uint32_t, 7> traits{};
  std::uint8_t marks = either;

  std::uint32_t operator[](Trait trait) const { return traits[index_of(trait)]; }
  bool has(Marks wanted) const { return (marks & wanted) == wanted; }
  Marks verdict() const { return (marks & accepted) != 0 ? accepted : refused; }
};

// Each act begins where the one before it ended.
using Walk = std::vector<const Act*>;

Steps steps_of(const Walk& walk);

// The acts that are open at each node, and walks made of them. Acts last as long as it does.
class Repertoire {
 public:
  // Besides the calls with boundary values, `favourite` is open wherever it is not skipped.
  Repertoire(Navigator& navigator, std::optional<Call> favourite)
      : navigator_(navigator), favourite_(std::move(favourite)) {}

  const Model& model() const { return navigator_.model(); }
  StateSpace& space() { return navigator_.space(); }

  std::span<const Act> at(NodeId node);
  // Null where the call is not among the node's own.
  const Act* act_at(NodeId node, const Call& call);
  Walk walk_of(Route route);
  Walk walk_of(NodeId start, const Path& path);

  // A shortest walk that ends with the item of `wanted`, and with its arguments where it can. Empty where
  // there is none near by.
  const Walk& way_to(NodeId from, const Act& wanted);
  // Goes to each in turn by a shortest way, and leaves out those that cannot be reached.
  Walk through(NodeId start, const Walk& waypoints);
  // The acts from which `through` would make this walk.
  Walk waypoints_of(const Walk& walk);

 private:
  Act act_of(NodeId from, const Edge& edge);
  const Act* most_like(const Act& wanted, NodeId node);

  Navigator& navigator_;
  std::optional<Call> favourite_;
  std::deque<std::optional<std::vector<Act>>> acts_;  // by node
  std::deque<Edge> foreign_edges_;                    // those that are not the graph's own
  std::deque<Act> foreign_acts_;
  std::unordered_map<std::uint64_t, Walk> ways_;
};

}  // namespace misstep
