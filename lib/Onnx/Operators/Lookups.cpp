//===- Lookups.cpp - Operators that take their subscripts as data ---------===//

#include "Operators.h"

namespace mlir::grid::importer {

/// ScatterND lists the origin of each row.
static constexpr int64_t kMaxRows = 1 << 16;

static Tensor lookUp(Node &node, const Tensor &table, int64_t axis,
                     const Tensor &positions) {
  if (!node.require(positions.element.isInteger(),
                    "expected integers as indices; add a Cast"))
    return table;
  if (!positions.isKnown())
    return node.gather(table, axis, positions);
  Shape known = toIntegers(positions.data);
  for (int64_t &position : known)
    position += position < 0 ? table.shape[axis] : 0;
  Shape shape = table.shape;
  shape.insert(shape.erase(shape.begin() + axis), positions.shape.begin(),
               positions.shape.end());
  return node.reshape(node.take(table, axis, known), shape);
}

static Results importGather(Node &node) {
  int64_t axis = node.getInt("axis", 0);
  if (!node.resolve(axis, node[0].getRank()))
    return {};
  return {lookUp(node, node[0], axis, node[1])};
}

static Results importGatherElements(Node &node) {
  Tensor table = node[0];
  int64_t axis = node.getInt("axis", 0);
  if (!node.resolve(axis, table.getRank()) ||
      !node.requireRank(node[1], table.getRank(), table.getRank()))
    return {};
  Value words = node.getValue(table);
  return {node.map(node[1], [&](Words x) {
    Word isNegative = x[0] < 0;
    SmallVector<Word> position;
    for (int64_t k : llvm::seq(table.getRank()))
      position.push_back(
          k == axis ? isNegative.select(
                          x[0] + static_cast<double>(table.shape[k]), x[0])
                    : node.getIndex(k));
    return node.getWord(words, table.element, position);
  })};
}

namespace {
/// A table whose first axes are joined, and the numbers of some of its rows.
struct Rows {
  Tensor table;
  Tensor numbers;
};
} // namespace

/// The last axis of `tuples` holds subscripts of `table`, which follow the
/// `shared` axes that both have. Those out of bounds give the row past the
/// last.
static std::optional<Rows> findRows(Node &node, const Tensor &table,
                                    const Tensor &tuples, int64_t shared) {
  int64_t length = tuples.getExtent(-1);
  if (!node.require(tuples.element.isSignlessInteger(64) && shared >= 0 &&
                        shared < tuples.getRank() && length > 0 &&
                        shared + length <= table.getRank() &&
                        llvm::equal(ArrayRef(table.shape).take_front(shared),
                                    ArrayRef(tuples.shape).take_front(shared)),
                    "expected tuples of int64 that index " +
                        formatShape(table.shape) + ", but found " +
                        formatShape(tuples.shape)))
    return std::nullopt;
  ArrayRef<int64_t> joined = ArrayRef(table.shape).take_front(shared + length);
  Shape shape = {ShapedType::getNumElements(joined)};
  llvm::append_range(shape, llvm::drop_begin(table.shape, joined.size()));
  auto columns = llvm::map_to_vector(llvm::seq(length), [&](int64_t k) {
    return node.reshape(node.slice(tuples, tuples.getRank() - 1, k, 1),
                        ArrayRef(tuples.shape).drop_back());
  });
  Tensor numbers = node.map(columns, [&](Words x) {
    SmallVector<Word> subscripts;
    for (int64_t axis : llvm::seq(shared))
      subscripts.push_back(node.getIndex(axis));
    llvm::append_range(subscripts, x);
    Word past = x[0].like(static_cast<double>(shape.front()));
    Word row = past.like(0);
    Word least = row;
    for (auto [given, whole] : llvm::zip_equal(subscripts, joined)) {
      auto extent = static_cast<double>(whole);
      Word isNegative = given < 0;
      Word own = isNegative.select(given + extent, given);
      least = least.min(own).min(past.like(extent - 1) - own);
      row = row * extent + own;
    }
    return (least < 0).select(past, row);
  });
  return Rows{node.reshape(table, shape), numbers};
}

static Results importGatherNd(Node &node) {
  std::optional<Rows> rows =
      findRows(node, node[0], node[1], node.getInt("batch_dims", 0));
  if (!rows)
    return {};
  return {lookUp(node, rows->table, 0, rows->numbers)};
}

// Each row of the result is taken from the updates or from the table.
static Results importScatterNd(Node &node) {
  std::optional<Rows> rows = findRows(node, node[0], node[1], 0);
  node.require(node.getString("reduction", "none") == "none",
               "expected the reduction 'none'");
  if (!rows || !node.getRefusal().empty() ||
      !node.require(rows->numbers.isKnown() && rows->table.shape[0] <= kMaxRows,
                    "expected at most " + Twine(kMaxFolded) +
                        " indices that are known before the model runs, into "
                        "at most " +
                        Twine(kMaxRows) + " rows"))
    return {};
  int64_t count = rows->table.shape[0];
  Shape sources = llvm::to_vector(llvm::seq(count));
  for (auto [update, row] : llvm::enumerate(toIntegers(rows->numbers.data))) {
    if (!node.require(row < count, "an index is out of bounds"))
      return {};
    sources[row] = count + static_cast<int64_t>(update);
  }
  Shape shape = rows->table.shape;
  shape[0] = rows->numbers.getSize();
  Tensor all = node.concatenate({rows->table, node.reshape(node[2], shape)}, 0);
  return {node.reshape(node.take(all, 0, sources), node[0].shape)};
}

ArrayRef<Operator> getLookups() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"Gather", 2, importGather},
      {"GatherElements", 2, importGatherElements},
      {"GatherND", 2, importGatherNd},
      {"ScatterND", 3, importScatterNd},
  });
  return kAll;
}

} // namespace mlir::grid::importer
