//===- Mnemonics.h - The instructions of the public sets --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_TEXT_MNEMONICS_H
#define GRIDLOOM_LIB_SINGLECORE_TEXT_MNEMONICS_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid::core {

struct Mnemonic {
  StringRef name;
  /// The first set that has it.
  int version;
  unsigned numSources;
  /// The op for integers and for floats. If one is empty, the operands are
  /// converted to suit the other.
  StringRef integerOp;
  StringRef floatOp;
};

inline constexpr std::array<Mnemonic, 11> kMnemonics = {
    {{"add", 0, 2, "arith.addi", "arith.addf"},
     {"sub", 0, 2, "arith.subi", "arith.subf"},
     {"mul", 0, 2, "arith.muli", "arith.mulf"},
     {"and", 1, 2, "arith.andi", ""},
     {"or", 1, 2, "arith.ori", ""},
     {"xor", 1, 2, "arith.xori", ""},
     {"not", 1, 1, "grid.not", ""},
     {"div", 3, 2, "", "arith.divf"},
     {"abs", 3, 1, "math.absi", "math.absf"},
     {"cmp", 3, 2, "arith.cmpi", "arith.cmpf"},
     {"select", 3, 3, "arith.select", "arith.select"}}};

struct Predicate {
  StringRef name;
  arith::CmpIPredicate onIntegers;
  arith::CmpFPredicate onFloats;
};

inline constexpr std::array<Predicate, 6> kPredicates = {
    {{"eq", arith::CmpIPredicate::eq, arith::CmpFPredicate::OEQ},
     {"ne", arith::CmpIPredicate::ne, arith::CmpFPredicate::UNE},
     {"lt", arith::CmpIPredicate::slt, arith::CmpFPredicate::OLT},
     {"le", arith::CmpIPredicate::sle, arith::CmpFPredicate::OLE},
     {"gt", arith::CmpIPredicate::sgt, arith::CmpFPredicate::OGT},
     {"ge", arith::CmpIPredicate::sge, arith::CmpFPredicate::OGE}}};

/// Stands for a list of no cells, since blank lines mean nothing.
inline constexpr StringLiteral kNoCells = "none";

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_TEXT_MNEMONICS_H
