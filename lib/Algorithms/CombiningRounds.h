//===- CombiningRounds.h - Building blocks of trees and chains --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ALGORITHMS_COMBININGROUNDS_H
#define GRIDLOOM_LIB_ALGORITHMS_COMBININGROUNDS_H

#include "PrimitiveCode.h"

#include "gridloom/Dialect/Combining.h"

#include <array>

namespace mlir::grid {

/// How a combining op runs on a rectangle. Axis 0 counts rows, and axis 1
/// columns.
struct CombiningPlan : Combining {
  enum class Form : uint8_t {
    /// A quadrant tree, or on a line a binary tree.
    Tree,
    /// A binary tree over each axis in turn, whose words travel hop by hop.
    RelayedTree,
    Chain
  };

  /// The levels of a tree that join processors `pitch` apart. Every stage but
  /// the last stays within a tier's rectangles, which hold `count` such
  /// processors.
  struct Stage {
    std::array<int64_t, 2> pitch = {1, 1};
    std::optional<std::array<int64_t, 2>> count;
  };

  explicit CombiningPlan(const Combining &combining);

  /// Whether the members fill only a part of their span.
  bool isRagged() const {
    return ShapedType::getNumElements(members) != span[0] * span[1];
  }
  /// Whether the op combines words, and whether it broadcasts the first
  /// member's result.
  bool collects() const { return !isa<ReplicateOp>(op); }
  bool spreads() const { return isa<AllReduceOp, ReplicateOp>(op); }
  int64_t getNumLevels(const Stage &stage) const;
  /// The children that a parent has at one level of a tree.
  int64_t getFanIn() const;
  /// The number of received payloads that a processor must hold at once.
  int64_t getNumSlots() const;

  /// The smallest rectangle around the members.
  std::array<int64_t, 2> span = {};
  /// For each axis, whether the op combines along it.
  std::array<bool, 2> along = {};
  Form form = Form::Tree;
  /// From the innermost outward.
  SmallVector<Stage, 1> stages = {Stage()};
};

/// Coordinates that count from the origin of the members.
using Pair = std::array<Num, 2>;

inline Pair operator+(Pair a, Pair b) { return {a[0] + b[0], a[1] + b[1]}; }
inline Pair operator-(Pair a, Pair b) { return {a[0] - b[0], a[1] - b[1]}; }
inline Pair operator*(Pair a, Num b) { return {a[0] * b, a[1] * b}; }

/// Emits the rounds of the members, the processors that take part in the op.
class CombiningRounds {
public:
  /// The words that one member contributes. They are at index `slot` of the
  /// buffer's first dimension, or fill the buffer if it has the payload's rank.
  struct Payload {
    Words words;
    Num slot;
    /// Whether the buffer has room for only one slice.
    bool holdsSlice = false;
  };

  /// A range of the payload's longest dimension.
  struct Slice {
    Num first;
    Num size;
  };

  /// Starts each total as the member's own words.
  CombiningRounds(PrimitiveCode &code, const CombiningPlan &plan);

  /// These allocate room for `slots` whole payloads, or for one slice.
  Payload allocate(StringRef label, int64_t slots);
  Payload allocateSlice(StringRef label, int64_t width);

  Num isMember(Pair at);
  /// Whether some member precedes `at` in its line or square.
  Num hasPrefix(Pair at);

  /// Emits `body`, guarded by `isMember(at)` if the span includes non-members.
  void ifMember(Pair at, function_ref<void()> body);
  void round(Pair lower, Pair upper, Pair step, function_ref<void(Pair)> body);
  void roundOnMembers(function_ref<void(Pair)> body);

  /// The extent of the dimension that slices cut.
  int64_t getSlicedExtent() const;
  /// Without a slice these take the whole payload.
  void forEachWord(std::optional<Slice> slice,
                   function_ref<void(ArrayRef<Num>)> body);
  void copy(const Payload &from, const Payload &to,
            std::optional<Slice> slice = {});
  void combine(const Payload &left, const Payload &right, const Payload &to,
               std::optional<Slice> slice = {});
  void send(const Payload &from, const Payload &to, Pair target,
            std::optional<Slice> slice = {});
  Word get(const Payload &payload, ArrayRef<Num> word,
           std::optional<Slice> slice = {});
  Num combine(Num left, Num right);

  PrimitiveCode &code;
  const CombiningPlan &plan;
  Payload home;
  /// What the processor has combined so far.
  Payload total;

private:
  unsigned getSlicedDim() const;
  Nums getSubscripts(const Payload &payload, ArrayRef<Num> word,
                     std::optional<Slice> slice);
  /// For each dimension of the payload, the range that `slice` covers.
  SmallVector<Slice> getRanges(std::optional<Slice> slice);
};

/// These leave their results in the homes, except that a reduction leaves its
/// result in the first member's `total`.
void emitQuadrantTree(CombiningRounds &rounds);
void emitChains(CombiningRounds &rounds);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_ALGORITHMS_COMBININGROUNDS_H
