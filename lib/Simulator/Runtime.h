//===- Runtime.h - What compiled code calls ---------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_RUNTIME_H
#define GRIDLOOM_LIB_SIMULATOR_RUNTIME_H

#include "MessageQueue.h"
#include "Profile.h"
#include "Schedule.h"
#include "SendSlice.h"
#include "gridloom/Dialect/LaneLoops.h"
#include "gridloom/Simulator/Simulator.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

#include <chrono>

namespace mlir::grid {

/// A `grid.round`, and the code that runs it on one processor.
struct Round {
  /// Takes the processor's row-major number, the region's arguments, the
  /// captures and `addresses`. Returns the operations that it did, or a status
  /// below.
  using Code = int64_t(int64_t, int64_t, int64_t, const int64_t *,
                       const void *const *);
  /// A fault was reported.
  static constexpr int64_t kFailed = -1;
  /// Fast code saw that there is a fault, but not which came first.
  static constexpr int64_t kUndiagnosedFault = -2;

  Code *getFast() { return std::atomic_ref(fast).load(); }

  RoundOp op;
  Curve curve;
  /// The scalars from outside the region, apart from constants.
  SmallVector<Value> captures;
  /// The buffers that the region loads or stores, and those that it stores.
  llvm::SmallSetVector<Buffer *, 4> accessed;
  llvm::SmallSetVector<Buffer *, 4> stored;
  llvm::SmallSetVector<Buffer *, 4> sentTo;
  /// Set if runs of the round with equal inputs can share a schedule.
  std::optional<SendSlice> sendSlice;
  /// False while the round runs with a schedule that is already known. Compiled
  /// code then leaves out its sends.
  bool postsMessages = true;
  /// Whether a call may never return, and so hide another thread's fault.
  bool mayNotEnd = false;
  /// How often each load and store has run in this round, if they are counted.
  /// Compiled code keeps the addresses.
  std::map<Operation *, int64_t> accesses;

  Code *plain = nullptr;
  /// Another thread may set this at any time, after `addresses`.
  Code *fast = nullptr;
  /// The objects that fast code uses. It holds no addresses itself, so that
  /// equal rounds, as of a network's layers, can share it.
  std::vector<const void *> addresses;
  /// The ops that plain code may still execute before fast code is worth its
  /// compilation. Plain code counts it down.
  int64_t opsUntilFast = 0;
  /// What its last timed run would have taken on one thread.
  std::chrono::nanoseconds duration{};
  int64_t runs = 0;
};

/// The state of a run. Compiled code calls the methods whose parameters are all
/// pointers and 64-bit integers, and stops when one of them fails.
class Runtime {
public:
  Runtime(func::FuncOp function, const ValueFacts &facts,
          const SimulationOptions &options);

  Round &getRound(RoundOp op) { return rounds.find(op)->second; }
  auto getRounds() { return llvm::make_second_range(rounds); }
  const Channel &getChannel(SendOp op) const {
    return channels[channelNumbers.at(op)];
  }

  /// `operands` holds the lower bounds, upper bounds and steps, two of each,
  /// then the inputs of the send slice, and then the captures.
  LogicalResult runRound(Round *round, const int64_t *operands);
  LogicalResult send(const Channel *channel, const int64_t *operands) const;
  /// Reads the flag of a `grid.repeat`, on which all processors must agree.
  LogicalResult readFlag(Operation *op, int64_t *flag) const;
  void release(Buffer *buffer);
  void noteStore(Operation *op, Buffer *buffer, int64_t word) const;
  void noteLaneSteps(int64_t steps) const;
  int64_t getPosition(int64_t curve, int64_t row, int64_t col) const;

  LogicalResult reportOutOfBounds(Operation *op,
                                  const int64_t *subscripts) const;
  /// `origin` is the load or the `undef` from which `op` has the word.
  LogicalResult reportUnwritten(Operation *op, Operation *origin);
  /// `what` follows the processor as the subject of a sentence.
  LogicalResult report(Operation *op, const char *what);

  Description machine;
  Geometry grid;
  Partition partition;
  Booking booking;
  LaneLoops laneLoops;
  Memory memory;
  Ledger ledger;
  Profile profile;
  ThreadPool pool;

  /// Gives a round its fast code.
  std::function<LogicalResult(Round &)> compileFast;
  /// Fast code cannot describe a fault, so the run is repeated to diagnose it.
  /// The first run leaves the number of the faulting call here, counted over
  /// all rounds. The second uses plain code for that call.
  std::optional<int64_t> faultingCall;
  /// Whether fast code stopped the run, here or on another rank of the
  /// communicator.
  bool mustRestart = false;

private:
  struct Box;

  /// Runs some of the processors of a round, and returns the first that failed.
  std::optional<int64_t> runProcessors(Round &round, const Box &box,
                                       int64_t first, int64_t end,
                                       Outbox &outbox);
  LogicalResult runBox(Round &round, const Box &box);
  LogicalResult endRound(Round &round, const Box &box, Schedule *known);
  static InFlightDiagnostic startFault(Operation *op);

  // RankExchange.cpp
  std::vector<Communicator::Payload> packRound(int64_t accessEnergy);
  LogicalResult exchangeRound(int64_t &accessEnergy);

  /// The outbox of the running thread.
  static inline thread_local Outbox *current = nullptr;

  MessageQueue queue;
  ScheduleCache schedules;
  /// The schedule of the running round, unless one is known.
  Schedule fresh;
  Delivery::Bytes scratch;
  llvm::MapVector<Operation *, Round> rounds;
  std::vector<Channel> channels;
  DenseMap<Operation *, size_t> channelNumbers;
  /// One for each share of a round, and then one for what the rest of the
  /// communicator sends.
  std::vector<Outbox> outboxes;
  /// How many of them the running round has filled.
  size_t numShares = 0;
  int64_t calls = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_RUNTIME_H
