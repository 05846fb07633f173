//===- AffineTerms.h - Affine expressions as sums ---------------*- C++ -*-===//

#ifndef GRIDLOOM_DIALECT_AFFINETERMS_H
#define GRIDLOOM_DIALECT_AFFINETERMS_H

#include "mlir/IR/AffineExpr.h"
#include "llvm/ADT/MapVector.h"

#include <string>

namespace mlir::grid {

/// An affine expression as a constant plus multiples of atoms, each of which is
/// a dimension, a symbol, a quotient or a remainder.
struct AffineTerms {
  explicit AffineTerms(AffineExpr expr) { add(expr, 1); }

  void add(AffineExpr expr, int64_t factor);
  /// The factor of `atom`, or 0.
  int64_t getFactor(AffineExpr atom) const { return factors.lookup(atom); }

  llvm::SmallMapVector<AffineExpr, int64_t, 4> factors;
  int64_t constant = 0;
};

/// The factor of dimension `position` in `expr`, or nothing if the dimension
/// appears under a division.
std::optional<int64_t> getLinearFactor(AffineExpr expr, unsigned position);

/// Whether `expr` multiplies only by numbers, and divides by positive ones.
bool isQuasiAffine(AffineExpr expr);

struct Fraction {
  AffineExpr dividend;
  int64_t divisor;
};

/// The operands of a quotient or a remainder by a number.
Fraction splitDivision(AffineExpr division);

/// `expr` as a fraction that is rounded down. The divisor is 1 unless `expr` is
/// one `floordiv` plus a constant.
Fraction getFraction(AffineExpr expr);

/// Collects like terms, so that the printed expression reads back as itself.
/// Unlike `simplifyAffineExpr`, it keeps remainders and each divisor.
AffineExpr simplifyTerms(AffineExpr expr);

/// `expr` as people would write it: with `mod` for what a quotient leaves over,
/// and with the terms that are added before those that are subtracted.
AffineExpr spellPlainly(AffineExpr expr);

/// What the dimensions and symbols of an expression are called.
struct AffineNames {
  SmallVector<std::string> dims;
  SmallVector<std::string> symbols;
  /// Second names for the dimensions, which are parsed but never printed.
  SmallVector<std::string, 0> dimAliases;
};

/// Prints `expr` in MLIR's affine syntax, with the given names.
void printAffine(raw_ostream &os, AffineExpr expr, const AffineNames &names);
void printAffine(raw_ostream &os, const AffineTerms &terms,
                 const AffineNames &names);

} // namespace mlir::grid

#endif // GRIDLOOM_DIALECT_AFFINETERMS_H
