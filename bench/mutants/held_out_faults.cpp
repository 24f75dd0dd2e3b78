#include "placing.hpp"

namespace misstep::mutants {

std::vector<FaultKindMaker> held_out_kinds() {
  return {};
}

}  // namespace misstep::mutants
