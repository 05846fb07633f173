//===- Notes.cpp - What a nest's note says of it --------------------------===//

#include "gridloom/Mapping/Notes.h"

#include "Space/Topologies.h"

#include "gridloom/Accelerator/Stages.h"
#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Machine/Wording.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace mlir::grid {

std::string describeMapping(StmtOp statement, MappingAttr mapping) {
  AffineNames names{getLoopNames(statement),
                    getProcessorNames(getNumCoordinates(mapping.getCurve()))};
  SmallVector<std::string> axes = {"on rows", "on columns"};
  if (mapping.getCurve() != Curve::None)
    axes = {"along " + getName(mapping.getCurve()).str()};

  SmallVector<std::string> spread;
  for (auto [axis, expr] : llvm::zip(axes, mapping.getPlace().getResults())) {
    SmallVector<std::string> loops;
    for (auto [loop, name] : llvm::enumerate(names.dims))
      if (expr.isFunctionOfDim(loop))
        loops.push_back(name);
    if (!loops.empty())
      spread.push_back(listInWords(loops, "and") + " " + axis);
  }
  std::string text;
  llvm::raw_string_ostream os(text);
  os << statement.getLabel();
  if (spread.empty())
    os << " runs on one processor";
  else
    os << " runs with " << listInWords(spread, "and");
  if (mapping.getTime().isConstant())
    return text;
  os << ", at time (";
  llvm::interleaveComma(
      mapping.getTime().getResults(), os,
      [&](AffineExpr entry) { printAffine(os, entry, names); });
  os << ')';
  return text;
}

bool travels(Value array, NestOp nest) {
  return nest
      .walk([&](TransferOpInterface transfer) {
        return transfer.getArray() == array ? WalkResult::interrupt()
                                            : WalkResult::advance();
      })
      .wasInterrupted();
}

static SmallVector<std::string, 2> describeArrays(NestOp nest) {
  // Behind stores every array travels, which is not worth a note.
  if (!isOnProcessors(nest))
    return {};
  SmallVector<Value> arrays = getUsedArrays(nest);
  return describeArrays(arrays, llvm::map_to_vector(arrays, [&](Value array) {
                          return travels(array, nest);
                        }));
}

SmallVector<std::string, 2> describeArrays(ArrayRef<Value> used,
                                           ArrayRef<bool> moves) {
  std::set<std::string> travelling;
  std::set<std::string> staying;
  for (auto [array, isMoved] : llvm::zip_equal(used, moves))
    if (isMoved || !isPrivate(array))
      (isMoved ? travelling : staying).insert(getName(array));
  SmallVector<std::string, 2> clauses;
  for (auto [arrays, verb] :
       {std::pair(&staying, " stay"), std::pair(&travelling, " travel")})
    if (!arrays->empty())
      clauses.push_back(listInWords(*arrays, "and") + verb +
                        (arrays->size() == 1 ? "s" : ""));
  return clauses;
}

static void setNote(NestOp nest, ArrayRef<std::string> clauses) {
  if (clauses.empty())
    nest.removeNoteAttr();
  else
    nest.setNote(llvm::join(clauses, "; "));
}

SmallVector<std::string> describeGroup(NestOp nest,
                                       ArrayRef<tiling::Kernel *> kernels) {
  SmallVector<std::string> clauses;
  SmallVector<StringRef> labels;
  for (tiling::Kernel *kernel : kernels)
    if (!kernel->isDirect())
      labels.push_back(kernel->op.getLabel());
  if (auto loops = tiling::getTileLoops(kernels); !loops.empty())
    clauses.push_back(llvm::formatv(
        "{0} run{1} in {2:$[x]} tiles", listInWords(labels, "and"),
        labels.size() == 1 ? "s" : "", llvm::make_second_range(loops)));
  else if (labels.empty() && !kernels.empty())
    clauses.push_back(kernels.front()->op.getLabel().str() +
                      " copies from store to store");
  llvm::MapVector<StringRef, SmallVector<std::string>> byStore;
  for (Value array : getUsedArrays(nest))
    if (getStore(array) > 0)
      byStore[getResidence(array).getStore()].push_back(getName(array));
  for (const auto &[store, arrays] : byStore)
    clauses.push_back(llvm::formatv("{0} stay{1} in {2}",
                                    listInWords(arrays, "and"),
                                    arrays.size() == 1 ? "s" : "", store));
  return clauses;
}

static LogicalResult noteTilings(NestOp nest,
                                 const tiling::Hierarchy &hierarchy) {
  FailureOr<std::vector<tiling::Task>> tasks =
      tiling::getTasks(nest, hierarchy);
  if (failed(tasks))
    return failure();
  SmallVector<tiling::Kernel *> kernels = tiling::getKernels(*tasks);
  SmallVector<std::string> clauses = describeGroup(nest, kernels);
  for (const tiling::Kernel *kernel : kernels)
    if (!kernel->isDirect())
      clauses.push_back(kernel->describe(kernel->tiling));
  setNote(nest, clauses);
  return success();
}

/// Describes the first of the deepest statements, or else the arrays.
static LogicalResult noteMapping(NestOp nest, const tiling::Rooms *rooms) {
  StmtOp deepest;
  nest.walk([&](StmtOp statement) {
    if (statement.getMapping() &&
        (!deepest || statement.getNumOperands() > deepest.getNumOperands()))
      deepest = statement;
  });
  if (deepest && deepest.getMappingAttr().hasLevels() && rooms)
    return noteTilings(nest, rooms->getAt(nest));
  if (deepest)
    setNote(nest, describeMapping(deepest, deepest.getMappingAttr()));
  else
    setNote(nest, describeArrays(nest));
  return success();
}

LogicalResult renewNotes(func::FuncOp function) {
  std::unique_ptr<tiling::Rooms> rooms;
  if (hasStores(function)) {
    if (failed(tiling::checkForStores(function)))
      return failure();
    rooms = std::make_unique<tiling::Rooms>(function);
  }
  return forEachNest(
      function, [&](NestOp nest) { return noteMapping(nest, rooms.get()); });
}

void noteArrays(func::FuncOp function) {
  for (NestOp nest : function.getOps<NestOp>()) {
    SmallVector<std::string, 2> clauses = describeArrays(nest);
    if (std::optional<StringRef> note = nest.getNote())
      clauses.insert(clauses.begin(), note->str());
    setNote(nest, clauses);
  }
}

} // namespace mlir::grid
