//===- Sections.h - Ops that leave the stores aside -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SPACE_SECTIONS_H
#define GRIDLOOM_LIB_MAPPING_SPACE_SECTIONS_H

#include "../Draft.h"

namespace mlir::grid {

/// Consecutive ops at the top of a function, but for those that define values.
using Section = SmallVector<Operation *>;

/// All such ops of `function`.
Section getWholeSection(func::FuncOp function);

/// A copy of `section` as a function. Its arguments are what the section shares
/// with the rest.
Draft outline(ArrayRef<Operation *> section);

/// Replaces `section` by the body of `mapped`: its outline, mapped on a machine
/// without stores. The shared arrays are copied to their layouts before that,
/// and back after it. `mapped` may have further arguments that it does not use.
void install(ArrayRef<Operation *> section, func::FuncOp mapped);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SPACE_SECTIONS_H
