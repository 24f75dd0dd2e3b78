#include <algorithm>

#include "misstep/config/binding.hpp"

namespace misstep {

std::vector<const Expression*> RequestSpec::placeholders() const {
  std::vector<const Expression*> all;
  const auto gather = [&](const auto& text) {
    for (const auto& part : text.parts) {
      if (part.placeholder) all.push_back(&*part.placeholder);
    }
  };
  gather(method);
  gather(send);
  for (const auto& header : headers) gather(header.second);
  if (json) gather(*json);
  if (form) {
    for (const auto& field : *form) gather(field.second);
  }
  if (body) gather(*body);
  if (hex) gather(*hex);
  std::ranges::for_each(command, gather);
  return all;
}

bool RequestSpec::uses(std::string_view name) const {
  std::vector<const Expression*> all = placeholders();
  for (const auto* test : {&telling.expired, &telling.busy, &telling.unknown, &telling.error,
                           &telling.accepted, &telling.refused, &until}) {
    if (*test) all.push_back(&**test);
  }
  for (const Keep& keep : keeps) all.push_back(&keep.value);
  for (const Read& read : reads) all.push_back(&read.value);
  return std::ranges::any_of(all, [&](const Expression* expression) { return expression->uses(name); });
}

Premises premises_of(const Model& model, std::span<const RequestSpec> specs, const Configuration& believed,
                     EntityId entity) {
  Premises premises;
  for (const RequestSpec& spec : specs) {
    for (const VariableId variable : spec.variables) {
      const std::size_t position = position_of(model, entity, variable);
      premises.push_back({position, believed.values[position]});
    }
  }
  return premises;
}

bool keeps_anything(const Requests& requests) {
  return std::ranges::any_of(requests, [](const RequestSpec& spec) { return !spec.keeps.empty(); });
}

}  // namespace misstep
