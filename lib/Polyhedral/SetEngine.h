//===- SetEngine.h - Metered and remembered calls of isl --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_POLYHEDRAL_SETENGINE_H
#define GRIDLOOM_LIB_POLYHEDRAL_SETENGINE_H

#include "gridloom/Polyhedral/IntSet.h"

#include "llvm/ADT/StringMap.h"

#include <isl/set.h>

#include <variant>

namespace mlir::grid {

struct SetNode {
  ~SetNode() { isl_set_free(set); }

  isl_set *set;
  std::shared_ptr<isl_ctx> owner;
  /// Stands for the set in the memo. No other set of its context ever has it.
  uint64_t id;
  /// As it was made. isl may later drop empty pieces in place.
  unsigned numPieces;
};

using SetRef = std::shared_ptr<const SetNode>;
using SetList = SmallVector<SetRef, 0>;

/// The inside of a `SetContext`. Every call of isl goes through `ask`.
class SetEngine {
public:
  static constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

  explicit SetEngine(size_t maxMemoBytes);

  static SetEngine &getCurrent();
  isl_ctx *getIsl() const { return isl.get(); }

  /// What `compute` gives for `inputs`, or nothing if work on sets must stop.
  /// It gets each set as an `isl_set *` that it must consume, and each list of
  /// sets as a `SmallVector` of those. The function and the inputs are the key
  /// in the memo, so it may depend on nothing else.
  template <typename Result, typename... Parameters, typename... Inputs>
  auto ask(Result (*compute)(Parameters...), const Inputs &...inputs) {
    using Kept = decltype(keep(std::declval<Result>()));
    key.assign(1, reinterpret_cast<uintptr_t>(compute));
    std::optional<Answer> found;
    if ((addToKey(inputs) && ...))
      found = answer([&] { return Answer(keep(compute(lend(inputs)...))); });
    return found ? std::optional<Kept>(std::get<Kept>(std::move(*found)))
                 : std::nullopt;
  }

  /// Ends the budget in force, from within `ask`, as if it had run out.
  void reportOverflow() { hasOverflowed = true; }

  void enter() { ++numScopes; }
  void leave();

  WorkBudget::State budget{kUnlimited, false};
  uint64_t workDone = 0;
  /// The first error that no spent budget explains.
  std::optional<std::string> error;

private:
  using Answer = std::variant<int64_t, SmallVector<int64_t, 0>, AffineExpr,
                              IntegerSet, SetRef, SetList>;
  struct Entry {
    /// Nothing if a budget ran out, and then the cost is only a lower bound.
    std::optional<Answer> answer;
    uint64_t cost;
  };

  bool addToKey(const IntSet &set);
  bool addToKey(uint64_t number) {
    key.push_back(number);
    return true;
  }
  bool addToKey(const void *uniqued) {
    return addToKey(reinterpret_cast<uintptr_t>(uniqued));
  }
  bool addToKey(AffineExpr expr) { return addToKey(expr.getAsOpaquePointer()); }
  bool addToKey(IntegerSet set) { return addToKey(set.getAsOpaquePointer()); }
  template <typename T>
  bool addToKey(ArrayRef<T> list) {
    return addToKey(list.size()) &&
           llvm::all_of(list, [&](const T &each) { return addToKey(each); });
  }

  template <typename T>
  static T lend(const T &input) {
    return input;
  }
  static isl_set *lend(const IntSet &set) {
    return isl_set_copy(set.node->set);
  }
  static SmallVector<isl_set *> lend(ArrayRef<IntSet> sets) {
    return llvm::map_to_vector<6>(sets,
                                  [](const IntSet &set) { return lend(set); });
  }

  template <typename T>
  T keep(T result) {
    return result;
  }
  int64_t keep(isl_bool result) { return result; }
  SetRef keep(isl_set *set);
  SetList keep(SmallVector<isl_set *> sets);

  std::optional<Answer> answer(function_ref<Answer()> compute);
  std::optional<Entry> measure(function_ref<Answer()> compute);
  bool charge(uint64_t cost);
  void forgetAbove(size_t limit);

  std::shared_ptr<isl_ctx> isl;
  size_t maxMemoBytes;
  bool hasOverflowed = false;
  unsigned numScopes = 0;
  uint64_t numSets = 0;
  /// That of the question at hand.
  SmallVector<uint64_t, 32> key;
  llvm::StringMap<Entry> memo;
  /// An estimate of what the memo holds.
  size_t memoBytes = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_POLYHEDRAL_SETENGINE_H
