#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "misstep/config/config.hpp"
#include "misstep/model/premise.hpp"

// Turns a step into a request, and a reply into a verdict on that request.
namespace misstep {

using Kept = Indexed<KeptId, Value>;  // as long as Config::kept_names; null where nothing is kept

// What names one entity, or one sequence, in its requests.
struct Identity {
  std::string unique;
  std::int64_t serial = 0;
  std::string pooled;
  Kept kept;
};

// All that a request's placeholders can draw on. A kept value is looked for in the entity, then in the
// sequence, then in the login. Any pointer but `config` may be null.
struct RequestContext {
  const Config* config = nullptr;
  const Kept* login = nullptr;
  const Identity* sequence = nullptr;
  const Identity* entity = nullptr;  // where null, `unique`, `serial` and `pooled` are the sequence's
  EntityId entity_id{};
  const Configuration* configuration = nullptr;  // the variables; where null, their first values
  const Call* call = nullptr;
  std::uint64_t nonce = 0;  // spelled as a word only where it is used
  Duration move{};          // `ms`
  Duration elapsed{};
};

// A placeholder's value must not be sent: it is null, or would change the request's shape.
class Unsendable : public InputError {
 public:
  using InputError::InputError;
};

// Leaves the request's channel to the caller. Throws Unsendable, or InputError.
Request render(const RequestSpec& spec, const RequestContext& context);

// What a Location header means, in the reply to a request for `url` (RFC 9110, 10.2.2).
std::string resolved_location(std::string_view url, const std::string& location);

// What these requests take for granted, where their variables come from `believed`.
Premises premises_of(const Model& model, std::span<const RequestSpec> specs, const Configuration& believed,
                     EntityId entity);

// Whether one of `observe` may find nothing in that state. The parts of an entity may go when its life ends,
// so long as another request reads its state.
bool may_be_gone(const Config& config, const RequestSpec& read, StateId state);

// The names of a request and of its reply, for `keep`, `read`, `until` and the telling. JSON is parsed once,
// if it is used. All three arguments outlive the scope.
class ReplyScope final : public Scope {
 public:
  ReplyScope(const RequestSpec& spec, const RequestContext& context, const Reply& reply)
      : spec_(spec), context_(context), reply_(reply) {}

  Value get(Slot slot) const override;
  Value member(Slot slot, std::string_view key) const override;

  const RequestSpec& spec() const { return spec_; }
  const Reply& reply() const { return reply_; }

 private:
  const RequestSpec& spec_;
  const RequestContext& context_;
  const Reply& reply_;
  mutable std::optional<Value> json_;
};

enum class Told { expired, busy, unknown, error, accepted, refused, unmatched };

std::string_view to_text(Told told);

// The entity's, or else the sequence's, or else the login's.
Value kept_value(const RequestContext& context, KeptId name);

// The first test that holds decides.
inline constexpr std::array<std::pair<std::optional<Expression> Telling::*, Told>, 6> telling_order{
    {{&Telling::expired, Told::expired},
     {&Telling::busy, Told::busy},
     {&Telling::unknown, Told::unknown},
     {&Telling::error, Told::error},
     {&Telling::accepted, Told::accepted},
     {&Telling::refused, Told::refused}}};

// For a reply of any fate. One that never came is `unknown`, but for a close that `accepted` or `refused`
// names through `closed`, and for silence where a pushed message was awaited, which is told with a null body.
// A malformed one is `unmatched`. `replies: 0` and `close: true` are accepted once they are done.
// Never throws: an expression that this reply makes impossible to evaluate does not hold.
Told tell(const ReplyScope& reply);

}  // namespace misstep
