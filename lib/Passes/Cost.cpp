//===- Cost.cpp - Reports what a program costs ----------------------------===//

#include "gridloom/Analysis/Cost.h"

#include "gridloom/Analysis/Agreement.h"
#include "gridloom/Analysis/Breakdown.h"
#include "gridloom/Analysis/LowerBounds.h"
#include "gridloom/Data/Random.h"
#include "gridloom/Dialect/Opcode.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Frontend/SeededData.h"
#include "gridloom/Passes/Passes.h"
#include "gridloom/Simulator/Core.h"
#include "gridloom/Simulator/Simulator.h"
#include "gridloom/SingleCore/Cost.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

#define GEN_PASS_DEF_GRIDCOSTPASS
#include "gridloom/Passes/Passes.h.inc"

static std::string describe(const auto &figures) {
  std::string text;
  llvm::raw_string_ostream os(text);
  llvm::interleaveComma(figures.getNamed(), os, [&](auto figure) {
    os << figure.first << " = " << figure.second;
  });
  return text;
}

static DictionaryAttr getAttribute(Builder builder, const auto &figures) {
  NamedAttrList list;
  for (auto [name, value] : figures.getNamed())
    list.append(name, builder.getI64IntegerAttr(value));
  return builder.getDictionaryAttr(list);
}

static FailureOr<SmallVector<HostArray>> makeArguments(func::FuncOp function) {
  // A program that a user has written does not say how to draw its data.
  OwningOpRef<func::FuncOp> described = function.clone();
  chooseDistributions(*described);
  SmallVector<HostArray> arguments;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    auto array = dyn_cast<MemRefType>(type);
    Type word = array ? array.getElementType() : type;
    if (!isWordType(word))
      return emitError(function.getLoc(), "cannot make data for argument ")
             << index << " of type " << type
             << "; expected a scalar or a memref of scalars";
    HostArray &argument = arguments.emplace_back(
        makeRandomArray(word, array ? array.getShape() : ArrayRef<int64_t>(),
                        index, Distribution::of(*described, index)));
    if (auto value = function.getArgAttrOfType<IntegerAttr>(
            index, GridDialect::kValueAttr))
      llvm::StoreIntToMemory(value.getValue().sextOrTrunc(64),
                             reinterpret_cast<uint8_t *>(argument.bytes.data()),
                             argument.bytes.size());
  }
  return arguments;
}

static void attachNotes(InFlightDiagnostic &remark, const Breakdown &breakdown,
                        ArrayRef<LowerBound> bounds) {
  for (const BreakdownTopic &topic : describe(breakdown))
    remark.attachNote() << topic.title << ": " << llvm::join(topic.items, "; ");
  for (const LowerBound &bound : bounds)
    if (bound.getRatio())
      remark.attachNote() << bound.figure << ": " << describe(bound);
}

/// Runs `simulate` on seeded data, and compares its figures with `analysis`.
template <typename Figures>
static LogicalResult confirm(func::FuncOp function, const Figures *analysis,
                             auto simulate) {
  FailureOr<SmallVector<HostArray>> arguments = makeArguments(function);
  if (failed(arguments))
    return failure();
  FailureOr<Figures> simulated = simulate(*arguments);
  if (failed(simulated))
    return failure();
  if (analysis)
    return checkAgreement(function.getLoc(), *analysis, *simulated);
  emitRemark(function.getLoc(), "on seeded data, " + describe(*simulated));
  return success();
}

static LogicalResult reportCoreCost(func::FuncOp function, bool alsoSimulate) {
  CoreOp code = core::getCode(function);
  auto [figures, numTouched] = core::analyze(code);
  if (figures) {
    emitRemark(function.getLoc(), describe(*figures))
        << "; the touch bound S(" << numTouched << ") is "
        << core::getTouchBound(numTouched);
    function->setAttr(GridDialect::kCostAttr,
                      getAttribute(Builder(function), *figures));
  } else {
    emitRemark(function.getLoc(),
               "the cost is unknown: " + core::kSteersByData);
    function->removeAttr(GridDialect::kCostAttr);
  }
  if (!alsoSimulate)
    return success();
  return confirm(function, figures ? &*figures : nullptr,
                 [&](MutableArrayRef<HostArray> arguments) {
                   return core::simulate(code, arguments);
                 });
}

static LogicalResult reportCost(func::FuncOp function, bool alsoSimulate,
                                bool explain) {
  Breakdown breakdown;
  FailureOr<Cost> cost =
      explain ? analyzeCost(function, breakdown) : analyzeCost(function);
  if (failed(cost))
    return failure();
  Location location = function.getLoc();
  const auto *figures = std::get_if<Figures>(&*cost);
  if (figures) {
    InFlightDiagnostic remark = emitRemark(location, describe(*figures));
    if (explain)
      attachNotes(
          remark, breakdown,
          getLowerBounds(*figures, getMachine(function).getDescription()));
    function->setAttr(GridDialect::kCostAttr,
                      getAttribute(Builder(function), *figures));
  } else {
    const auto &unknown = std::get<UnknownCost>(*cost);
    emitRemark(unknown.location, "the cost is unknown: " + unknown.reason);
    function->removeAttr(GridDialect::kCostAttr);
  }
  if (!alsoSimulate)
    return success();

  return confirm(function, figures, [&](MutableArrayRef<HostArray> arguments) {
    return simulate(function, arguments);
  });
}

namespace {
struct GridCostPass : impl::GridCostPassBase<GridCostPass> {
  using Base::Base;

  void runOnOperation() override {
    auto functions = llvm::filter_to_vector(
        getOperation().getOps<func::FuncOp>(),
        [](func::FuncOp function) { return !function.isExternal(); });
    // Compiling one function of a module leaves the others as they were.
    auto isPlaced = [](func::FuncOp function) {
      return getMachine(function) || core::getCode(function);
    };
    if (llvm::any_of(functions, isPlaced))
      llvm::erase_if(functions, std::not_fn(isPlaced));
    for (func::FuncOp function : functions)
      if (failed(core::getCode(function)
                     ? reportCoreCost(function, simulate)
                     : reportCost(function, simulate, explain)))
        signalPassFailure();
  }
};
} // namespace

} // namespace mlir::grid
