//===- Topologies.cpp - The families of layouts worth trying --------------===//

#include "Topologies.h"
#include "Layouts.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Cycles.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

static double getWidestSpan(Value array, const Topology &topology) {
  return getSpan(array, getBlockLayouts(array, topology).front());
}

/// Whether blocks on `topology` can spread the largest arguments as widely as
/// the cost model demands.
static bool canSpan(func::FuncOp function, const Topology &topology) {
  Topology other{topology.grid,
                 topology.curve == Curve::None ? Curve::Snake : Curve::None};
  SmallVector<Value> largest = getLargestArguments(function);
  auto isWidest = [&](Value array) {
    return getWidestSpan(array, topology) >= getWidestSpan(array, other);
  };
  auto isNarrower = [&](Value array) {
    return getWidestSpan(array, topology) > getWidestSpan(array, other);
  };
  // Where arguments of one size disagree, either topology serves one of them.
  return llvm::all_of(largest, isWidest) || llvm::any_of(largest, isNarrower);
}

/// The curve of the layouts and mappings that `function` has, if it has any.
static FailureOr<std::optional<Curve>> getPinnedCurve(func::FuncOp function) {
  std::optional<std::pair<Curve, Location>> pinned;
  auto pin = [&](Curve curve, Location location) -> LogicalResult {
    if (pinned && pinned->first != curve)
      return emitError(location, "the layouts and mappings of a function must "
                                 "all use (row, col), or all one curve")
          .attachNote(pinned->second)
          .append("this one differs");
    pinned = {curve, location};
    return success();
  };
  for (Value array : getArrays(function))
    if (LayoutAttr layout = getLayout(array))
      if (failed(pin(layout.getCurve(), array.getLoc())) ||
          failed(checkLayout(array, getMachine(function).getGeometry())))
        return failure();
  for (NestOp nest : function.getOps<NestOp>()) {
    std::optional<bool> isMapped;
    WalkResult result = nest.walk([&](StmtOp statement) -> WalkResult {
      MappingAttr mapping = statement.getMappingAttr();
      if (isMapped && *isMapped != !!mapping)
        return emitError(statement.getLoc(),
                         "expected a mapping on all "
                         "statements of a nest, or on none");
      isMapped = !!mapping;
      return mapping ? pin(mapping.getCurve(), statement.getLoc()) : success();
    });
    if (result.wasInterrupted())
      return failure();
  }
  return pinned ? std::optional(pinned->first) : std::nullopt;
}

/// The blocks that a layout or a place deals out in cycles, as in a `Topology`.
static std::array<int64_t, 2> getBlocks(AffineMap map) {
  std::array<int64_t, 2> blocks = {0, 0};
  for (auto [block, axis] : llvm::zip(blocks, map.getResults()))
    for (const Cycle &cycle : findCycles(axis))
      block = cycle.block;
  return blocks;
}

/// Those of the user's mappings.
static std::array<int64_t, 2> getPinnedBlocks(func::FuncOp function) {
  std::array<int64_t, 2> blocks = {0, 0};
  function.walk([&](StmtOp statement) {
    if (MappingAttr mapping = statement.getMappingAttr())
      blocks = std::max(blocks, getBlocks(mapping.getPlace()));
  });
  return blocks;
}

/// Reductions and broadcasts can also go along the rows and columns of blocks.
static bool carries(Curve curve, Algorithm tree) {
  return curve == getCurve(tree) ||
         (getProblem(tree) == Problem::Tree && curve == Curve::None) ||
         (tree == Algorithm::BinaryTree && curve == Curve::ZOrder);
}

FailureOr<SmallVector<Topology>> listTopologies(func::FuncOp function,
                                                ArrayRef<Algorithm> trees,
                                                bool mayUseTrees) {
  FailureOr<std::optional<Curve>> pinned = getPinnedCurve(function);
  if (failed(pinned))
    return failure();
  MachineOp machine = getMachine(function);
  auto get = [&](Curve curve) {
    return Topology{machine.getGeometry(), curve, machine.isSystolic(),
                    getPinnedBlocks(function)};
  };
  SetVector<Curve> curves;
  if (*pinned)
    curves.insert(**pinned);
  auto offer = [&](ArrayRef<Curve> wanted) {
    if (curves.empty())
      curves.insert_range(llvm::make_filter_range(
          wanted, [&](Curve curve) { return canSpan(function, get(curve)); }));
  };
  if (!trees.empty()) {
    // Scans are listed last, and leave the least choice.
    Algorithm strictest = *llvm::max_element(trees);
    offer({Curve::None, getCurve(strictest)});
    if (!*pinned && strictest != Algorithm::Quadrant)
      curves.insert(getCurve(strictest));
    curves.remove_if([&](Curve curve) {
      return !llvm::all_of(
          trees, [&](Algorithm tree) { return carries(curve, tree); });
    });
    return llvm::map_to_vector(curves, get);
  }

  SmallVector<Curve> preferred;
  for (Operation &op : function.getOps())
    if (isPrimitive(&op) && !isCombining(&op))
      preferred.push_back(getCurve(*getAlgorithm(&op)));
  offer(preferred);
  offer(ArrayRef{Curve::None, Curve::Snake, Curve::ZOrder}.drop_back(
      mayUseTrees && !machine.isSystolic() ? 0 : 1));
  return llvm::map_to_vector(curves, get);
}

SmallVector<Topology> listCyclicTopologies(func::FuncOp function,
                                           const Topology &plain, int64_t used,
                                           bool isUneven) {
  constexpr int64_t kBlocksPerProcessor = 3;
  SmallVector<Value> largest = getLargestArguments(function);
  SmallVector<int64_t, 2> extents = plain.getExtents();
  if (largest.empty() || plain.curve == Curve::ZOrder || plain.isCyclic())
    return {};
  SmallVector<std::array<int64_t, 2>> choices;
  for (Value array : getArrays(function))
    if (LayoutAttr pinned = getLayout(array); pinned && choices.empty())
      if (std::array<int64_t, 2> blocks = getBlocks(pinned.getMap());
          blocks != plain.blocks)
        choices.push_back(blocks);
  if (2 * used <= *llvm::max_element(
                      cast<MemRefType>(largest.front().getType()).getShape())) {
    choices.push_back({llvm::divideCeilSigned(used, extents.front()),
                       llvm::divideCeilSigned(used, extents.back())});
  } else if (isUneven) {
    int64_t block = used / *llvm::max_element(extents) / kBlocksPerProcessor;
    choices.append({{1, 1}, {0, 1}, {1, 0}, {block, block}});
  }

  SmallVector<Topology> topologies;
  for (std::array<int64_t, 2> blocks : choices) {
    for (auto [axis, size] : llvm::enumerate(blocks))
      size = axis < extents.size() && extents[axis] > 1 ? size : 0;
    Topology topology = plain;
    topology.blocks = blocks;
    if (blocks != plain.blocks &&
        llvm::none_of(
            topologies,
            [&](const Topology &each) { return each.blocks == blocks; }) &&
        llvm::all_of(largest, [&](Value array) {
          return getWidestSpan(array, topology) >= getWidestSpan(array, plain);
        }))
      topologies.push_back(topology);
  }
  return topologies;
}

StringRef getName(Curve curve) {
  static constexpr std::array<StringLiteral, 4> kNames = {
      "rows and columns", "the snake", "Z-order", "row-major order"};
  return kNames[llvm::to_underlying(curve)];
}

std::string getName(const Topology &topology) {
  auto [rows, cols] = topology.blocks;
  int64_t block = std::max(rows, cols);
  static constexpr std::array<StringLiteral, 3> kStrips = {
      "strips", "cyclic strips", "block-cyclic strips"};
  if (topology.curve != Curve::None)
    return llvm::formatv("{0} along {1}", kStrips[std::min<int64_t>(block, 2)],
                         getName(topology.curve));
  if (block > 1)
    return llvm::formatv("cycles of blocks of {0}", block);
  static constexpr std::array<StringLiteral, 4> kNames = {
      "blocks", "cyclic columns", "cyclic rows", "cyclic rows and columns"};
  return kNames[2 * rows + cols].str();
}

} // namespace mlir::grid
