#pragma once

#include "misstep/config/binding.hpp"

// The names that a config's expressions can use, and where their values come from.
namespace misstep {

// Kept values, variables, arguments, and the built-in names of a request.
Vocabulary request_vocabulary(const Config& config);
Vocabulary reply_vocabulary(const Config& config);

class RequestScope final : public Scope {
 public:
  explicit RequestScope(const RequestContext& context) : context_(context) {}

  Value get(Slot slot) const override;

 private:
  const RequestContext& context_;
};

}  // namespace misstep
