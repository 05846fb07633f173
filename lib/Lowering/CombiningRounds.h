//===- CombiningRounds.h - What trees and chains are built of ---*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_COMBININGROUNDS_H
#define GRIDLOOM_LIB_LOWERING_COMBININGROUNDS_H

#include "gridloom/Dialect/Combining.h"

#include "mlir/IR/ImplicitLocOpBuilder.h"

#include <array>

namespace mlir::grid {

/// How a reduction or scan runs on its machine. Axis 0 counts rows, and axis 1
/// columns.
struct CombiningPlan : Combining {
  enum class Form : uint8_t {
    /// A quadrant tree, or on a line a binary tree.
    Tree,
    /// A binary tree over each axis in turn, whose words travel hop by hop.
    RelayedTree,
    Chain
  };

  CombiningPlan(Operation *op, LayoutAttr layout);

  bool isTrivial() const {
    return (!along[0] && !along[1]) || getPayloadWords() == 0 ||
           span[0] * span[1] == 0;
  }
  /// Whether the members fill only a part of their span.
  bool isRagged() const {
    return ShapedType::getNumElements(members) != span[0] * span[1];
  }
  int64_t getNumLevels() const;
  /// The children that a parent has at one level of a tree.
  int64_t getFanIn() const;
  /// The payloads from others that a processor keeps at once.
  int64_t getNumSlots() const;

  /// The smallest rectangle around the members.
  std::array<int64_t, 2> span = {};
  /// Whether words that lie apart on the axis are combined.
  std::array<bool, 2> along = {};
  Form form = Form::Tree;
};

/// Emits the code of the members. Their coordinates count from the origin.
class CombiningRounds {
public:
  using Pair = std::array<Value, 2>;

  /// The words at one index of the first dimension of a buffer.
  struct Payload {
    Value buffer;
    Value slot;

    bool operator==(const Payload &) const = default;
  };

  /// A range of the payload's longest dimension, or with nulls all of it.
  struct Slice {
    Value first;
    Value size;
  };

  /// Allocates the buffers, and starts each total as the member's own words.
  CombiningRounds(const CombiningPlan &plan, Value homeBuffer);
  /// Frees the buffers.
  void finish();

  Value index(int64_t number);
  Pair pair(int64_t row, int64_t col) { return {index(row), index(col)}; }
  Value add(Value left, Value right);
  Value subtract(Value left, Value right);
  Pair add(Pair left, Pair right);
  Pair subtract(Pair left, Pair right);
  Value isBelow(Value value, int64_t limit);
  Value isMember(Pair at);
  /// Whether `at` is, or is not, the first of those that it combines with.
  Value isFirst(Pair at, bool expected = true);

  void loop(Value count, function_ref<void(Value)> body);
  void when(Value condition, function_ref<void()> body);
  /// Emits `body` under a test of `at`, if the span has others than members.
  void unlessMissing(Pair at, function_ref<void()> body);
  void round(Pair lower, Pair upper, Pair step, function_ref<void(Pair)> body);
  void roundOnMembers(function_ref<void(Pair)> body);

  /// The extent of the dimension that slices cut.
  int64_t getSlicedExtent() const;
  void forEachWord(Slice slice, function_ref<void(ValueRange)> body);
  Value load(Payload from, ValueRange word);
  void store(Value value, Payload to, ValueRange word);
  void copy(Payload from, Payload to, Slice slice = {});
  void combine(Payload left, Payload right, Payload to, Slice slice = {});
  void send(Payload from, Payload to, Pair target, Slice slice = {});

  const CombiningPlan &plan;
  ImplicitLocOpBuilder builder;
  Payload home;
  /// What the processor has combined so far.
  Payload total;
  /// The first slot for the payloads of others.
  Payload received;

private:
  SmallVector<Value> getSubscripts(Payload payload, ValueRange word);
  /// For each dimension of the payload, the range that `slice` covers.
  SmallVector<Slice> getRanges(Slice slice);

  /// The first op that was emitted. Constants go before it.
  Operation *first = nullptr;
  DenseMap<int64_t, Value> constants;
};

/// These leave the results in the homes, but that of a reduction in the total
/// of the first member.
void emitTree(CombiningRounds &rounds);
void emitChains(CombiningRounds &rounds);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_COMBININGROUNDS_H
