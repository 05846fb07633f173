//===- Variants.h - Rewritten copies of a function to map -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_VARIANTS_H
#define GRIDLOOM_LIB_MAPPING_VARIANTS_H

#include "Placement.h"

#include "gridloom/Dialect/Primitives.h"

#include <memory>

namespace mlir::grid {

/// Profiles the nests of `subject`, and returns those that spend their budget.
FailureOr<SmallVector<NestOp>> profile(Subject &subject);

/// Whether a nest has a broadcast, a reduction or a scan that is `problem`.
bool hasTreeSites(func::FuncOp function, Problem problem, bool reassociate);

/// Makes the recurrences of a program into local work and a tree, and perhaps
/// its broadcasts too.
class TreeSplitter {
public:
  enum class Scope : uint8_t { Recurrences, BroadcastsToo };

  /// The algorithms among `named` that are trees must be used.
  TreeSplitter(const Subject &subject, ArrayRef<Algorithm> named,
               bool reassociate);

  /// Those that are worth a split.
  ArrayRef<Scope> getScopes() const { return scopes; }
  /// The named algorithms that the nests have a use for.
  ArrayRef<Algorithm> getRequired() const { return required; }
  /// A copy with the layouts of `placement`. Null if that allows no tree, or
  /// not all that are required.
  std::shared_ptr<Subject> split(const Placement &placement, Scope scope) const;

private:
  const Subject &subject;
  bool reassociate;
  SmallVector<Algorithm> required;
  SmallVector<Scope> scopes;
  SmallVector<size_t> nests;
};

/// A copy of `subject` in which each matmul is an op. Null if it has none.
std::shared_ptr<Subject> withMatmuls(const Subject &subject,
                                     Algorithm algorithm, bool reassociate);

/// Makes a `grid.pram` of each nest that is not affine, if it can. Returns why
/// one cannot, or else nothing.
std::string formPrams(func::FuncOp function, bool reassociate);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_VARIANTS_H
