//===- LineReductions.h - Reductions along rows or columns ------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REWRITES_LINEREDUCTIONS_H
#define GRIDLOOM_LIB_REWRITES_LINEREDUCTIONS_H

#include "Polyhedra.h"

#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

/// Where the partial results of a statement that accumulates into an array lie.
struct LineReduction {
  /// Nothing unless `place` keeps the terms of each word on one row or column,
  /// and spreads them along it.
  static std::optional<LineReduction> plan(const Statement &statement,
                                           AffineMap place);

  Line line = Line::Row;
  /// The first row and column on which the statement runs.
  SmallVector<int64_t, 2> origin;
  /// The partial result of an instance: its processor, counted from the origin,
  /// and then its place in the payload.
  Exprs partial;
  /// The values of the loops that choose the word, each of which gives another.
  SmallVector<Polyhedron> words;
  /// In terms of those loops, the word, and the partial result that holds its
  /// total in the end.
  Exprs word;
  Exprs total;
};

/// The loops that the subscripts of the statement's one write depend on.
Exprs getWordLoops(const Statement &statement);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REWRITES_LINEREDUCTIONS_H
