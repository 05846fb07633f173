//===- Describe.h - A mapping in words --------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_DESCRIBE_H
#define GRIDLOOM_LIB_MAPPING_DESCRIBE_H

#include "Estimate.h"

#include <string>

namespace mlir::grid {

/// Which loops of the heaviest statement go where, and which arrays travel.
std::string describeNest(const Model &model, ArrayRef<MappingAttr> mappings,
                         const NestEstimate &estimate);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_DESCRIBE_H
