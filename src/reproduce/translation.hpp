#pragma once

#include <optional>
#include <set>
#include <string>

#include "misstep/config/binding.hpp"

namespace misstep {

// The keys of the script's `kept` array that have been given a value so far.
using KeptKeys = std::set<std::string, std::less<>>;

// The key of a name that belongs to one entity: "id", then "id.2".
std::string key_of(std::string_view name, EntityId entity);

// Turns the expressions of one request into jq, or into bash. What is known now, such as the event's
// arguments, is written out; what only a run can know is left to it.
class Translation {
 public:
  Translation(const RequestSpec& spec, const RequestContext& context, const KeptKeys& kept)
      : context_(context), kept_(kept), scope_(spec, context, no_reply_) {}

  std::optional<Value> constant(const Expression& expression) const;
  std::string as_jq(const Expression& expression) const { return as_jq(expression, expression.root()); }
  // A bash expansion that gives the value as text, or as JSON.
  std::string as_text(const Expression& expression) const;
  std::string as_json(const Expression& expression, bool inside_string) const;

  // The keys of the kept values without which a placeholder is null.
  void add_keys_needed(const Term& placeholder, KeptKeys& keys) const;

 private:
  bool varies(const Term& term) const;
  bool is_kept(const Term& term) const;
  std::string kept_key(const std::string& name) const;
  std::string as_jq(const Expression& expression, const Term& term) const;
  std::string name_as_jq(const Term& term) const;

  const RequestContext& context_;
  const KeptKeys& kept_;
  Reply no_reply_;
  ReplyScope scope_;
};

}  // namespace misstep
