//===- Syntax.h - Pieces of the dialect's custom syntax ---------*- C++ -*-===//
//
// MLIR's own affine maps and sets print as aliases over d0, d1, ... The dialect
// spells them inline instead, with names that say what each dimension is.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_DIALECT_SYNTAX_H
#define GRIDLOOM_LIB_DIALECT_SYNTAX_H

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Names.h"

namespace mlir::grid {

using Names = SmallVector<std::string>;

/// What `printer` writes for `value` after the `%`.
std::string getSpelling(OpAsmPrinter &printer, Value value);

/// Parses a list of names and appends them to `names`.
ParseResult parseNames(AsmParser &parser, AsmParser::Delimiter delimiter,
                       Names &names);

ParseResult parseExpr(AsmParser &parser, const AffineNames &names,
                      AffineExpr &expr);
/// Parses a list of expressions over `names`.
ParseResult parseMap(AsmParser &parser, AsmParser::Delimiter delimiter,
                     const AffineNames &names, AffineMap &map);
/// Prints the results of `map`, without delimiters.
void printMap(AsmPrinter &printer, AffineMap map, const AffineNames &names);

/// Parses the name of a curve, or nothing.
Curve parseOptionalCurve(AsmParser &parser);
void printOptionalCurve(AsmPrinter &printer, Curve curve);

/// Parses `(row, col)` or `curve(pos)`, with expressions over `dims`.
ParseResult parsePlace(AsmParser &parser, const Names &dims, Curve &curve,
                       AffineMap &map);
void printPlace(AsmPrinter &printer, const Names &dims, Curve curve,
                AffineMap map);

/// Parses a string of factors or a dataflow, whose loops may go by `names`.
ParseResult parseShorthand(AsmParser &parser, const Names &names,
                           Attribute &shorthand);
void printShorthand(AsmPrinter &printer, const Names &names,
                    Attribute shorthand);

/// Parses `(a <= b <= c, d == e) or (...)` into an array of integer sets.
/// `none` is the empty union.
ParseResult parseSets(AsmParser &parser, const AffineNames &names,
                      ArrayAttr &sets);
/// Prints `sets`, with `separate` called before each `or`.
void printSets(AsmPrinter &printer, const AffineNames &names, ArrayAttr sets,
               function_ref<void()> separate);
/// Checks that each set is affine and has the given dimensions and symbols.
LogicalResult verifySets(Operation *op, ArrayAttr sets, size_t numDims,
                         size_t numSymbols);

/// Starts a continuation line of an op.
void printContinuation(OpAsmPrinter &printer);

/// Checks a list of numbers in which each placeholder stands for a value.
LogicalResult verifyMixedList(Operation *op, StringRef what, size_t expected,
                              ArrayRef<int64_t> numbers, ValueRange values);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_DIALECT_SYNTAX_H
