#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "misstep/core/step.hpp"
#include "misstep/model/model.hpp"

// The model's pure step function.
namespace misstep {

// The states and variables of all the entities of one sequence.
struct Configuration {
  // A variable that any() left somewhere in a wide range, until a read tells where.
  struct Unsettled {
    std::size_t position = 0;
    IntegerRange range;

    bool operator==(const Unsettled&) const = default;
  };

  Indexed<EntityId, StateId> states;
  std::vector<Value> values;  // by position_of()
  std::vector<Unsettled> unsettled;

  bool operator==(const Configuration&) const = default;
  std::size_t hash() const;
  bool is_unsettled(std::size_t position) const;
};

inline std::size_t position_of(const Model& model, EntityId entity, VariableId variable) {
  return (model.variables[variable].shared ? 0 : index_of(entity) * model.variables.size()) +
         index_of(variable);
}

// What a model's expressions see: one entity's variables, and a call's arguments.
class ModelScope : public Scope {
 public:
  ModelScope(const Model& model, const Configuration& configuration, EntityId entity,
             std::span<const Value> arguments = {})
      : model_(model), configuration_(configuration), entity_(entity), arguments_(arguments) {}
  virtual ~ModelScope() = default;

  Value get(Slot slot) const override;

 private:
  const Model& model_;
  const Configuration& configuration_;
  EntityId entity_;
  std::span<const Value> arguments_;
};

// One way in which the model may go on.
struct Successor {
  const Transition* transition = nullptr;  // null where no alternative holds: a call is then refused
  Configuration next;
  std::vector<Value> outputs;  // the allowed ones; with none, every output is

  Effect effect() const { return transition != nullptr ? transition->effect : Effect::refuse; }
};

// any() opened more ways than can be followed.
struct TooManyChoices : std::runtime_error {
  TooManyChoices() : std::runtime_error("any() leaves too many values open") {}
};

std::vector<Configuration> start_configurations(const Model& model);

// The call with the arguments that the model computes filled in.
Call with_computed_arguments(const Model& model, const Configuration& configuration, Call call);

// Every way in which `call`, whose arguments are complete, may go: at least one. A slow call's `then` is
// not applied. These three throw InputError where an expression cannot be evaluated.
std::vector<Successor> successors(const Model& model, const Configuration& from, const Call& call);

// Every way in which a timer may fire. Where no alternative holds, it runs out and nothing changes.
std::vector<Successor> successors(const Model& model, const Configuration& from, EntityId entity,
                                  const StateTimer& timer);

// The same for the `then` or `interrupted` alternatives of a call's transition.
std::vector<Successor> successors(const Model& model, const Configuration& from, const Call& call,
                                  std::span<const Transition> alternatives);

// In the model's time, for a timer that starts in `configuration`.
Duration timer_length(const Model& model, const Configuration& configuration, EntityId entity, TimerId timer);

// Whether `timer`, which runs in the transition's target state, starts with that transition.
bool starts_timer(const Model& model, const Transition& transition, TimerId timer);

}  // namespace misstep
