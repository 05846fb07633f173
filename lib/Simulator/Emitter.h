//===- Emitter.h - A message program as LLVM IR -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_EMITTER_H
#define GRIDLOOM_LIB_SIMULATOR_EMITTER_H

#include "Jit.h"
#include "Runtime.h"
#include "ScalarOps.h"
#include "gridloom/Data/HostArray.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::grid {

class Slopes;

/// Plain code checks each op as it runs, and names the fault. Fast code finds
/// the same faults, but checks early or late so that loops vectorise, and says
/// only that there is one.
enum class CodeKind : uint8_t { Plain, Fast };

/// What the emitters of one program share.
struct Program {
  const ValueFacts &facts;
  const ScalarOps &scalarOps;
  Runtime &runtime;
};

/// Writes one LLVM function: a round on one processor, or the driver, which is
/// the code around the rounds.
class Emitter {
public:
  /// Checks that there is code for every op of `function`, and for its types.
  static LogicalResult verifyProgram(func::FuncOp function);

  /// Both functions have the type `Round::Code`. The driver ignores its
  /// parameters, and returns 0 unless it fails.
  Emitter(Program program, CodeKind codeKind, llvm::Module &module,
          StringRef name);
  void emitDriver(func::FuncOp source, ArrayRef<HostArray> arguments);
  void emitRound(Round &source);

private:
  /// A scalar. Bit 0 of the state says that it is written; in plain code the
  /// other bits are the address of the op that it came from. A null state
  /// means written.
  struct Word {
    llvm::Value *bits = nullptr;
    llvm::Value *state = nullptr;
  };

  /// Where a load or a store goes.
  struct Address {
    llvm::Value *word;
    llvm::Value *written;
    /// The buffers in which it may lie.
    SmallVector<Buffer *, 2> buffers;
    /// The words by which it advances with each iteration of an inner loop.
    int64_t stride = 0;
  };

  /// The iterations of a loop that has at least one.
  struct Trips {
    llvm::Value *first;
    llvm::Value *step;
    /// One less than their number, unsigned.
    llvm::Value *last;
  };

  /// Consecutive iterations of an inner loop of fast code, over which the
  /// conditions below do not change and the addresses below are in bounds.
  struct Segment {
    DenseMap<Operation *, llvm::Value *> conditions;
    /// The addresses in the first iteration. A branch that only picks one of
    /// several loads has the address of that load.
    DenseMap<Operation *, Address> addresses;
    /// Counts from 0.
    llvm::Value *iteration = nullptr;
    /// A variable that stays 1 while all operands are written.
    llvm::Value *allWritten = nullptr;
  };
  struct SegmentPlan;

  /// A lane loop, as it was when it was entered.
  struct LaneLoop {
    llvm::Value *trips;
    llvm::Value *stepsBefore;
  };

  // Emitter.cpp: values, checks and straight-line code.
  llvm::Type *getType(Type type);
  llvm::Type *getStateType();
  llvm::Constant *getInt(int64_t value) { return builder.getInt64(value); }
  llvm::Value *toInt64(llvm::Value *bits);
  llvm::Value *fromInt64(llvm::Value *number, Type type);
  llvm::Value *getOriginState(Operation *origin);
  llvm::Value *getState(Word word);
  Word get(Value value);
  /// The bits of `value`, which `op` needs to be written.
  llvm::Value *use(Operation *op, OpFoldResult value);
  llvm::BasicBlock *createBlock();
  llvm::Value *createVariable(llvm::Type *type);
  llvm::Value *createArray(ArrayRef<llvm::Value *> numbers);
  llvm::Value *emitAnd(llvm::Value *lhs, llvm::Value *rhs);
  void add(llvm::Value *counter, int64_t amount, llvm::Value *times);

  /// Leaves the function unless `condition` holds. Plain code runs `report`.
  void check(llvm::Value *condition, function_ref<void()> report);
  void check(llvm::Value *condition, Operation *op, const char *what);
  /// Leaves the function if the call of a method has failed.
  void checkCall(llvm::Value *succeeded);
  template <auto Method, typename Object>
  llvm::Value *call(Object &object, ArrayRef<llvm::Value *> arguments);
  llvm::Value *getUntypedAddress(const void *object);
  template <typename T>
  llvm::Value *getAddress(T *object) {
    return getUntypedAddress(static_cast<const void *>(object));
  }

  SmallVector<llvm::Value *> emitMap(Operation *op, AffineMap map,
                                     ValueRange operands);
  llvm::Value *emitExpr(Operation *op, AffineExpr expr, unsigned numDims,
                        ArrayRef<llvm::Value *> operands);
  llvm::Value *emitExtreme(llvm::CmpInst::Predicate better,
                           ArrayRef<llvm::Value *> candidates);
  /// Counts the operations and accesses of `times` runs of the block.
  void countVisits(Block &block, llvm::Value *times);
  void emitBlock(Block &block);
  /// The same, if the caller counts the visits.
  void emitOps(Block &block);
  void emitOp(Operation *op);
  void emitScalarOp(Operation *op);
  void emitRoundCall(RoundOp op);

  // EmitControl.cpp: loops and conditions.
  SmallVector<Word> createVariables(ValueRange carried);
  void assign(ArrayRef<Word> variables, ValueRange from);
  void bind(ValueRange to, ArrayRef<Word> variables);
  static AffineMap getConstraints(IntegerSet set);
  llvm::Value *emitCondition(Operation *op);
  void emitIf(Operation *op);
  void emitFor(LoopLikeOpInterface op);
  /// Returns the branch that repeats the loop.
  llvm::Instruction *emitTrips(Block &body, Trips trips,
                               ArrayRef<Word> variables);
  void emitWhile(scf::WhileOp op);
  void emitRepeat(RepeatOp op);

  // EmitLanes.cpp: the steps of operations on a machine with lanes.
  void enterLaneLoop(Operation *loop, Trips trips);
  void startLaneIteration(Operation *loop);
  llvm::Value *emitOpSteps(Operation *op);
  void countLaneSteps(Block &block);

  // EmitMemory.cpp: loads, stores and sends.
  void bindBuffers();
  static std::pair<AffineMap, ValueRange> getSubscripts(Operation *op);
  Buffer &getBuffer(Operation *access) const;
  llvm::Value *emitInBounds(const Buffer &buffer,
                            ArrayRef<llvm::Value *> subscripts);
  llvm::Value *emitOffset(const Buffer &buffer,
                          ArrayRef<llvm::Value *> subscripts);
  Address advance(Address address, llvm::Value *count);
  Address emitAddress(Operation *op);
  /// Whether `op` stores to a buffer to which its round also sends.
  bool mayCollideWithSend(Operation *op);
  void describeAccess(llvm::Instruction *access, const Address &address,
                      bool isState);
  void emitLoad(Operation *op);
  void emitStore(Operation *op);
  void emitSend(SendOp op);

  // EmitInnerLoop.cpp: the loops of fast code that hold no others.
  bool isInnerLoop(Block &body, Trips trips) const;
  void emitInnerLoop(Block &body, Trips trips, ArrayRef<Word> variables);
  bool isElementwise(Block &body, const Segment &planned);
  void planBlock(Block &block, llvm::Value *isReached, SegmentPlan &plan);
  SmallVector<llvm::Value *> planMap(Operation *op, AffineMap map,
                                     ValueRange operands,
                                     llvm::Value *isReached, SegmentPlan &plan);
  void planEnd(llvm::Value *value, int64_t slope, llvm::Value *isReached,
               SegmentPlan &plan);
  void planIf(Operation *op, llvm::Value *isReached, SegmentPlan &plan);
  void planAccess(Operation *op, llvm::Value *isReached, SegmentPlan &plan);
  const Address *getOnlyLoad(Block &block, const SegmentPlan &plan);

  const ValueFacts &facts;
  const ScalarOps &scalarOps;
  Runtime &runtime;
  CodeKind codeKind;
  llvm::Function *function;
  llvm::IRBuilder<> builder;
  llvm::BasicBlock *failedExit;
  llvm::BasicBlock *undiagnosedExit = nullptr;
  DenseMap<Value, Word> words;

  /// This member and the rest are null or empty in the driver.
  Round *round = nullptr;
  llvm::Value *opCount = nullptr;
  /// Null unless the machine has lanes.
  llvm::Value *stepCount = nullptr;
  DenseMap<Operation *, LaneLoop> laneLoops;
  /// The steps of each operation in a lane loop, for all iterations together.
  DenseMap<Operation *, llvm::Value *> opSteps;
  /// The totals of visits, and the variables that count them in this call.
  SmallVector<std::pair<int64_t *, llvm::Value *>> visits;
  DenseMap<Buffer *, Address> parts;
  /// For each accessed buffer, the alias scopes of its words and their states.
  DenseMap<Buffer *, std::array<llvm::Metadata *, 2>> scopes;
  /// Set in the body of an inner loop.
  Segment *segment = nullptr;
};

/// A method as a function that returns a number. Success is 1 and failure 0.
template <auto Method, typename Object, typename... Parameters>
int64_t invokeMethod(Object *object, Parameters... parameters) {
  using Result = decltype((object->*Method)(parameters...));
  if constexpr (std::is_void_v<Result>) {
    (object->*Method)(parameters...);
    return 1;
  } else if constexpr (std::is_same_v<Result, LogicalResult>) {
    return succeeded((object->*Method)(parameters...));
  } else {
    return (object->*Method)(parameters...);
  }
}

template <auto Method, typename Object>
llvm::Value *Emitter::call(Object &object, ArrayRef<llvm::Value *> arguments) {
  SmallVector<llvm::Value *> all = {getAddress(&object)};
  llvm::append_range(all, arguments);
  auto types = llvm::map_to_vector(
      all, [](llvm::Value *argument) { return argument->getType(); });
  using Traits = llvm::function_traits<decltype(Method)>;
  auto *callee = []<size_t... K>(std::index_sequence<K...>) {
    return &invokeMethod<Method, Object, typename Traits::template arg_t<K>...>;
  }(std::make_index_sequence<Traits::num_args>());
  return builder.CreateCall(
      llvm::FunctionType::get(builder.getInt64Ty(), types, /*isVarArg=*/false),
      getHostAddress(builder.getContext(), callee), all);
}

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_EMITTER_H
