//===- SetEngine.h - Budgeted and memoized calls of isl ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_POLYHEDRAL_SETENGINE_H
#define GRIDLOOM_LIB_POLYHEDRAL_SETENGINE_H

#include "gridloom/Polyhedral/IntSet.h"

#include "llvm/ADT/StringMap.h"

#include <isl/set.h>

#include <variant>

namespace mlir::grid {

/// isl's context, which lives as long as any of its sets. isl keeps some freed
/// blocks, and counts no operation for reusing one. If sets were freed in the
/// order of a hash table, the work would thus differ from run to run. So they
/// wait here, and are freed in the order of their creation.
class IslContext {
public:
  IslContext() = default;
  IslContext(const IslContext &) = delete;
  IslContext &operator=(const IslContext &) = delete;
  ~IslContext();

  isl_ctx *get() const { return context; }
  void release(uint64_t id, isl_set *set) { released.emplace_back(id, set); }
  void freeReleased();

private:
  isl_ctx *context = isl_ctx_alloc();
  std::vector<std::pair<uint64_t, isl_set *>> released;
};

struct SetNode {
  ~SetNode() { owner->release(id, set); }

  isl_set *set;
  std::shared_ptr<IslContext> owner;
  /// Identifies the set in the memo. Never reused within a context.
  uint64_t id;
  /// Counted at creation, since isl may later drop empty pieces in place.
  unsigned numPieces;
};

using SetRef = std::shared_ptr<const SetNode>;
using SetList = SmallVector<SetRef, 0>;

/// The implementation of a `SetContext`. Every call of isl goes through
/// `memoize`.
class SetEngine {
public:
  static constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

  explicit SetEngine(size_t maxMemoBytes);

  static SetEngine &getCurrent();
  isl_ctx *getIsl() const { return isl->get(); }

  /// What `compute` gives for `inputs`, or nothing if work on sets must stop.
  /// It gets each set as an `isl_set *` that it must consume, and each list of
  /// sets as a `SmallVector` of those. The function and the inputs are the key
  /// in the memo, so it may depend on nothing else.
  template <typename Result, typename... Parameters, typename... Inputs>
  auto memoize(Result (*compute)(Parameters...), const Inputs &...inputs) {
    using Stored = decltype(fromIsl(std::declval<Result>()));
    key.assign(1, reinterpret_cast<uintptr_t>(compute));
    std::optional<Answer> found;
    if ((addToKey(inputs) && ...))
      found =
          answer([&] { return Answer(fromIsl(compute(toIsl(inputs)...))); });
    return found ? std::optional<Stored>(std::get<Stored>(std::move(*found)))
                 : std::nullopt;
  }

  /// Ends the budget in force, from within `memoize`, as if it had run out.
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
  static T toIsl(const T &input) {
    return input;
  }
  static isl_set *toIsl(const IntSet &set) {
    return isl_set_copy(set.node->set);
  }
  static SmallVector<isl_set *> toIsl(ArrayRef<IntSet> sets) {
    return llvm::map_to_vector<6>(sets,
                                  [](const IntSet &set) { return toIsl(set); });
  }

  template <typename T>
  T fromIsl(T result) {
    return result;
  }
  int64_t fromIsl(isl_bool result) { return result; }
  SetRef fromIsl(isl_set *set);
  SetList fromIsl(SmallVector<isl_set *> sets);

  std::optional<Answer> answer(function_ref<Answer()> compute);
  std::optional<Entry> measure(function_ref<Answer()> compute);
  bool charge(uint64_t cost);
  void dropMemoAbove(size_t limit);

  std::shared_ptr<IslContext> isl = std::make_shared<IslContext>();
  size_t maxMemoBytes;
  bool hasOverflowed = false;
  unsigned numScopes = 0;
  uint64_t numSets = 0;
  /// The memo key of the current call.
  SmallVector<uint64_t, 32> key;
  llvm::StringMap<Entry> memo;
  /// An estimate of the memo's size.
  size_t memoBytes = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_POLYHEDRAL_SETENGINE_H
