#pragma once

#include <array>
#include <string>

namespace misstep {

// In the order of Interrupt.
inline const std::array<std::string, 4> interrupt_names{"half-sent", "abandoned", "stalled", "restart"};

}  // namespace misstep
