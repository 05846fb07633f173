//===- Print.cpp - Writes three-address code as text ----------------------===//

#include "Mnemonics.h"

#include "gridloom/Data/Scalar.h"
#include "gridloom/Dialect/Opcode.h"
#include "gridloom/SingleCore/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

#include <set>

namespace mlir::grid::core {

namespace {
struct Spelling {
  std::string name;
  /// What follows the cells, if anything.
  std::string last;
  /// The first public set that has the instruction, and the extension that it
  /// needs, if any.
  int version = 0;
  std::string extension;
};
} // namespace

HostArray getLiteral(SetOp op, ArrayRef<HostArray> arguments) {
  if (auto argument = dyn_cast<BlockArgument>(op.getValue()))
    return arguments[argument.getArgNumber()];
  TypedAttr value = op.getValue().getDefiningOp<arith::ConstantOp>().getValue();
  APInt bits = isa<FloatAttr>(value)
                   ? cast<FloatAttr>(value).getValue().bitcastToAPInt()
                   : cast<IntegerAttr>(value).getValue();
  HostArray word(value.getType(), {});
  llvm::StoreIntToMemory(bits.zext(64),
                         reinterpret_cast<uint8_t *>(word.bytes.data()),
                         word.bytes.size());
  return word;
}

static Spelling spellLiteral(const HostArray &word) {
  auto type = dyn_cast<FloatType>(word.elementType);
  if (!type)
    return {"set", std::to_string(getInteger(word)), 2};
  APInt bits(type.getWidth(), 0);
  llvm::LoadIntFromMemory(bits,
                          reinterpret_cast<const uint8_t *>(word.bytes.data()),
                          word.bytes.size());
  APFloat number(type.getFloatSemantics(), bits);
  APSInt whole(64, /*isUnsigned=*/false);
  bool isExact = false;
  number.convertToInteger(whole, APFloat::rmTowardZero, &isExact);
  if (isExact)
    return {"set", llvm::toString(whole, 10), 2};
  return {"set", number.isNegZero() ? "-0.0" : formatWord(word), 2,
          "float literals"};
}

static Spelling spellComparison(const Opcode &opcode) {
  int64_t number = opcode.options.getAs<IntegerAttr>("predicate").getInt();
  Type type = opcode.signature.getInput(0);
  auto onIntegers = static_cast<arith::CmpIPredicate>(number);
  auto onFloats = static_cast<arith::CmpFPredicate>(number);
  bool isFloat = isa<FloatType>(type);
  for (const Predicate &each : kPredicates)
    if (isFloat ? each.onFloats == onFloats : each.onIntegers == onIntegers)
      return {"cmp", each.name.str(), 3};
  std::string name =
      (isFloat ? stringifyEnum(onFloats) : stringifyEnum(onIntegers)).str();
  return {"cmp", name, 3, "cmp " + name};
}

static Spelling spell(const Opcode &opcode) {
  if (opcode.name == "arith.cmpi" || opcode.name == "arith.cmpf")
    return spellComparison(opcode);
  for (const Mnemonic &each : kMnemonics)
    if (opcode.name == each.integerOp || opcode.name == each.floatOp)
      return {each.name.str(), "", each.version};
  std::string name = opcode.name.strref().split('.').second.str();
  if (opcode.result > 0)
    name += "." + std::to_string(opcode.result);
  return {name, "", 0, name};
}

/// Calls `visit` with each instruction's spelling, dest and sources.
static void forEachInstruction(CoreOp code, ArrayRef<HostArray> arguments,
                               auto visit) {
  DenseMap<Opcode::Key, Spelling> spellings;
  for (Operation &op : *code.getBody()) {
    if (auto set = dyn_cast<SetOp>(op)) {
      visit(spellLiteral(getLiteral(set, arguments)), set.getDest(),
            ArrayRef<int32_t>());
    } else if (auto copy = dyn_cast<CopyOp>(op)) {
      visit(Spelling{"copy"}, copy.getDest(),
            ArrayRef(static_cast<int32_t>(copy.getSource())));
    } else if (auto compute = dyn_cast<ComputeOp>(op)) {
      Opcode opcode = Opcode::of(compute);
      auto [entry, isNew] = spellings.try_emplace(opcode.getKey());
      if (isNew)
        entry->second = spell(opcode);
      visit(entry->second, compute.getDest(), compute.getSources());
    }
  }
}

InstructionSet findInstructionSet(CoreOp code, ArrayRef<HostArray> arguments) {
  InstructionSet set;
  std::set<std::string> extensions;
  forEachInstruction(
      code, arguments,
      [&](const Spelling &spelling, uint32_t, ArrayRef<int32_t>) {
        set.version = std::max(set.version, spelling.version);
        if (!spelling.extension.empty())
          extensions.insert(spelling.extension);
      });
  if (!code.getOps<SteerOp>().empty()) {
    set.version = 3;
    extensions.insert("branches");
  }
  set.extensions.assign(extensions.begin(), extensions.end());
  return set;
}

template <typename Op>
static void printCells(raw_ostream &os, CoreOp code) {
  SmallVector<int32_t> cells;
  for (Op op : code.getOps<Op>())
    llvm::append_range(cells, op.getCells());
  llvm::interleave(cells, os, ",");
  os << (cells.empty() ? kNoCells : "") << '\n';
}

void printText(raw_ostream &os, CoreOp code, ArrayRef<HostArray> arguments) {
  printCells<InputOp>(os, code);
  forEachInstruction(
      code, arguments,
      [&](const Spelling &spelling, uint32_t dest, ArrayRef<int32_t> sources) {
        os << spelling.name << ' ' << dest;
        for (int32_t source : sources)
          os << ',' << source;
        os << (spelling.last.empty() ? "" : ",") << spelling.last << '\n';
      });
  printCells<OutputOp>(os, code);
}

} // namespace mlir::grid::core
