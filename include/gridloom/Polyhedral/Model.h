//===- Model.h - The statements of a nest, and their dependences -*- C++ -*-==//

#ifndef GRIDLOOM_POLYHEDRAL_MODEL_H
#define GRIDLOOM_POLYHEDRAL_MODEL_H

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Polyhedral/IntSet.h"

namespace mlir::grid {

/// The work that one pass may spend on the sets of a nest, for each statement.
inline constexpr uint64_t kWorkPerStatement = 6'000'000;

/// The work limit for all the statements, placed loops and transfers of `nest`.
uint64_t getWorkLimit(NestOp nest);
/// The same for an analysis or a rewrite that the nest can do without.
inline uint64_t getOptionalWorkLimit(NestOp nest) {
  return getWorkLimit(nest) / 8;
}

/// A load or a store of a statement.
struct Access {
  Operation *op;
  Value array;
  /// A map from the statement's coordinates.
  AffineMap subscripts;
};

/// An instance of a statement does all its reads, and then its writes.
struct Statement {
  StmtOp op;
  IntSet domain;
  SmallVector<int64_t> path;
  SmallVector<Access> reads;
  SmallVector<Access> writes;

  unsigned getDepth() const { return domain.getNumDims(); }
  /// The range of each loop.
  SmallVector<Interval> getRanges() const;
  MappingAttr getMapping() const { return StmtOp(op).getMappingAttr(); }
  /// The instance's place in the source's order, padded to `length` entries.
  Exprs getSourceOrder(ArrayRef<AffineExpr> coordinates, unsigned length) const;
};

/// How many loops hold both of two ops, from their paths.
unsigned getCommonDepth(ArrayRef<int64_t> a, ArrayRef<int64_t> b);
inline unsigned getCommonDepth(const Statement &a, const Statement &b) {
  return getCommonDepth(a.path, b.path);
}

/// Whether the body of `statement` is more than affine loads, arithmetic and
/// then affine stores. The model knows no accesses of such a statement.
bool isOpaque(StmtOp statement);

/// The operations of one instance, as the cost model counts them.
int64_t countOps(StmtOp statement, const Description &machine);

/// The statements of `nest` that have instances, in the source's order.
FailureOr<SmallVector<Statement, 0>> getStatements(NestOp nest);

/// One access of one statement.
struct Reference {
  unsigned statement;
  const Access *access;
};

/// Instances of `sink` that must not run before instances of `source`.
struct Dependence {
  Reference source;
  Reference sink;
  /// The coordinates of the source, then those of the sink.
  IntSet pairs;
};

/// Some instances of an access.
struct Instances {
  Reference reference;
  IntSet points;
};

/// A nest with its exact dataflow. References point into `statements`.
struct Model {
  static FailureOr<Model> get(NestOp nest);
  /// The model of a nest with the same statements as that of `original`, whose
  /// dataflow it takes over.
  static FailureOr<Model> getForCopy(NestOp nest, const Model &original);

  Model() = default;
  Model(Model &&) noexcept = default;
  Model &operator=(Model &&) noexcept = default;

  const Statement &getStatement(Reference reference) const {
    return statements[reference.statement];
  }
  /// All pairs in which `write` comes after `first`, at the same word.
  Dependence getOverwrites(Reference first, Reference write) const;

  NestOp nest;
  SmallVector<Statement, 0> statements;
  /// From each write to the reads of the value that it wrote.
  SmallVector<Dependence, 0> flows;
  /// From each access to the next write of its word, and to some later ones.
  /// The order of all the others follows from these.
  SmallVector<Dependence, 0> overwrites;
  /// The reads of values from before the nest.
  SmallVector<Instances, 0> inputs;
  /// The writes whose values last until the nest ends.
  SmallVector<Instances, 0> outputs;
};

} // namespace mlir::grid

#endif // GRIDLOOM_POLYHEDRAL_MODEL_H
