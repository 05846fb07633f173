//===- Observer.h - Watches a simulation as it runs -------------*- C++ -*-===//

#ifndef GRIDLOOM_SIMULATOR_OBSERVER_H
#define GRIDLOOM_SIMULATOR_OBSERVER_H

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Machine/Figures.h"
#include "gridloom/Machine/Network.h"

namespace mlir::grid {

/// Is told what a simulation does. A run pays only for the detail that one of
/// its observers asks for.
class Observer {
public:
  /// Each level adds to the one before.
  enum class Detail : uint8_t {
    /// `onLayer` and `onRoundEnd`.
    Rounds,
    /// `onWork`, `onSend`, `onRoute` and `onMessage`.
    Messages,
    /// `onStores`, `onMemory`, `onOpCount` and `onOpEnergy`.
    Profile
  };

  /// All sends from one processor or store to another in a round. A store's end
  /// is its port, off the grid. Between two stores both ends are one port.
  struct Message {
    /// The first of those sends.
    SendOp op;
    Point source;
    Point dest;
    int64_t words;
    /// The length of the longest chain that ends with this message.
    int64_t depth;
    /// The steps at which it leaves, and at which it has arrived.
    int64_t start;
    int64_t finish;
    /// The numbers of the ends: processors in row-major order, and then stores.
    int64_t sourceNode;
    int64_t destNode;
  };

  explicit Observer(Detail detail) : detail(detail) {}
  Observer(const Observer &) = delete;
  Observer &operator=(const Observer &) = delete;
  virtual ~Observer() = default;

  Detail getDetail() const { return detail; }

  /// The run has reached a `grid.layer`.
  virtual void onLayer() {}
  /// A processor did `ops` operations, at least one, in `steps` steps from
  /// `start` on.
  virtual void onWork(Point processor, int64_t ops, int64_t start,
                      int64_t steps) {}
  /// Words were posted from one end of a message to the other.
  virtual void onSend(SendOp op, Point source, Point dest, int64_t words,
                      int64_t energy) {}
  /// The words of that send cross links from the processor `start` on. The hop
  /// through a store's port is not part of the route.
  virtual void onRoute(Point start, NetworkRoute route, int64_t words) {}
  /// Comes after all work and sends of its round.
  virtual void onMessage(const Message &message) {}
  /// Rounds count from 0. `figures` cover the run so far, but for the peak
  /// memory and the traffic. A failure stops the run, and adds no error.
  virtual LogicalResult onRoundEnd(int64_t round, const Figures &figures) {
    return success();
  }

  /// What the buffers take in one copy of each store. Comes before each
  /// `onRoundEnd`.
  virtual void onStores(ArrayRef<Footprint> reserved) {}
  /// The words that hold a value on each processor, in row-major order. Comes
  /// before buffers are freed, and at the end of the run.
  virtual void onMemory(ArrayRef<int64_t> words) {}
  /// Comes at the end of the run for each op that counts as an operation.
  virtual void onOpCount(Operation *op, int64_t executions) {}
  /// The same for each operation, load and store that took energy. With those
  /// of `onSend`, these energies add up to the run's.
  virtual void onOpEnergy(Operation *op, int64_t energy) {}

private:
  Detail detail;
};

} // namespace mlir::grid

#endif // GRIDLOOM_SIMULATOR_OBSERVER_H
