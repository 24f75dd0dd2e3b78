#pragma once

#include <vector>

#include "misstep/model/state_space.hpp"

namespace misstep {

// How much of the model a config lets misstep see.
struct Visibility {
  Indexed<StateId, std::uint32_t> looks;  // the same number for states that are read alike
  bool outputs = false;
  bool observes = false;  // the entity is read after waits and interrupts too
  bool lagging = false;   // so that only a sequence's last read is sure to be fresh
  // A wrong step may show only later: some states look alike, a variable is never read, or reads lag.
  bool delayed = false;
};

// Whether the replies to one call would differ on these two edges.
bool replies_differ(const StateSpace& space, const Visibility& visibility, const Edge& left,
                    const Edge& right);

// The node that differs from `node` only in the state of one entity.
NodeId with_state(StateSpace& space, NodeId node, EntityId entity, StateId state);

// A shortest run of edges from `node` whose replies would show that the system is really at `other`
// (Chow's W method, for one pair). Empty where none is found near by.
std::vector<const Edge*> telling_apart(StateSpace& space, const Visibility& visibility, NodeId node,
                                       NodeId other);

}  // namespace misstep
