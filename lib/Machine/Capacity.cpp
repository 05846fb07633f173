//===- Capacity.cpp - How much a memory holds -----------------------------===//

#include "gridloom/Machine/Capacity.h"

namespace mlir::grid {

std::string Capacity::describe() const {
  return std::to_string(amount) + (isInBytes() ? " byte" : " word") +
         (amount == 1 ? "" : "s");
}

std::string Capacity::getFlag() const {
  return "--memory=" + std::to_string(amount) + (isInBytes() ? "B" : "");
}

} // namespace mlir::grid
