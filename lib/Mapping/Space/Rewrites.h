//===- Rewrites.h - Nests that become nests and primitives ------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SPACE_REWRITES_H
#define GRIDLOOM_LIB_MAPPING_SPACE_REWRITES_H

#include "Placement.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Rewrites/PartialResults.h"
#include "gridloom/Rewrites/Rewrites.h"

namespace mlir::grid {

/// A change to a nest that its dependences alone would not allow.
struct Rewrite {
  enum Kind : uint8_t {
    None,
    /// Recurrences become local work and a tree.
    Trees,
    /// Or a pipeline, which needs less energy.
    Chains,
    /// The words that all instances read come down a tree.
    BroadcastTrees,
    /// Accumulations get partial results, which the nest itself combines.
    PartialTrees,
    PartialChains,
    Argmax,
    Matmul
  };

  bool operator==(const Rewrite &) const = default;

  bool isChain() const { return kind == Chains || kind == PartialChains; }
  /// As in " with a tree".
  std::string describe() const;

  Kind kind = None;
  /// The matmul's algorithm, or those that the trees must use.
  SmallVector<Algorithm, 1> algorithms;
};

/// What stands in the place of a nest after a rewrite.
struct Fragment {
  SmallVector<NestOp> nests;
  SmallVector<Operation *> primitives;
  /// The arrays that are new to the function.
  SmallVector<Value> arrays;
  /// For each statement, if the rewrite has settled where they all run.
  DenseMap<Operation *, AffineMap> places;
};

/// Rewrites `nest`, a nest like that of `model` whose arrays have layouts.
/// Returns nothing if `placement` does not allow it, and the nest is then lost.
std::optional<Fragment> applyRewrite(const Rewrite &rewrite, NestOp nest,
                                     const Model &model,
                                     const Placement &placement,
                                     bool reassociate);

/// The rewrites that one nest has a use for.
class RewriteSites {
public:
  /// The algorithms among `named` that are trees must be used.
  RewriteSites(const Model &model, ArrayRef<Algorithm> named, bool reassociate);

  /// The named algorithms that the nest has a use for.
  ArrayRef<Algorithm> getRequired() const { return required; }
  /// The trees that may be possible for `placement`.
  SmallVector<Rewrite, 2> listTrees(const Placement &placement) const;
  bool hasTrees() const {
    return hasBroadcasts || hasArgmax || !recurrences.empty() ||
           !accumulations.empty();
  }
  /// The loops over which `statement` may sum in any order.
  ArrayRef<unsigned> getReductionLoops(unsigned statement) const;
  bool hasMatmul() const { return isMatmul; }

private:
  bool isPrimitiveAt(const Accumulation &accumulation,
                     const Placement &placement) const;

  const Model &model;
  SmallVector<Recurrence> recurrences;
  SmallVector<Accumulation, 1> accumulations;
  bool hasBroadcasts = false;
  bool hasArgmax = false;
  bool isMatmul = false;
  SmallVector<Algorithm, 1> required;
};

/// Whether a nest has statements, and the user has left them to the search.
inline bool isFree(const Model &model) {
  return !model.statements.empty() && !model.statements.front().getMapping();
}

/// Whether a nest has a broadcast, a reduction or a scan that is `problem`.
bool hasTreeSites(func::FuncOp function, Problem problem, bool reassociate);

/// Makes a `grid.pram` of each nest that is not affine, if it can. Returns why
/// one cannot, or else nothing.
std::string formPrams(func::FuncOp function, bool reassociate);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SPACE_REWRITES_H
