//===- Flows.h - How far the values of a nest travel ------------*- C++ -*-===//
//
// A processor's coordinates are taken as real numbers: a value that is needed a
// tenth of a block away then costs a tenth of a hop, which is its chance of
// crossing a boundary.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_MAPPING_MODEL_FLOWS_H
#define GRIDLOOM_LIB_MAPPING_MODEL_FLOWS_H

#include "../Space/Topology.h"
#include "Sampling.h"

#include "gridloom/Polyhedral/Model.h"

#include <map>

namespace mlir::grid {

/// What some values cost on their way to one kind of user.
struct Shipment {
  double energy = 0;
  double values = 0;
  /// The values that leave their processor, and the copies that arrive.
  double sent = 0;
  double received = 0;
  /// The most hops of a pipeline.
  double latency = 0;
  /// The processors in the box around all the sources.
  double sources = 1;
};

/// Samples of the values of one write, or of those that an array starts with.
class Flow {
public:
  /// A read of the values, or their way home.
  struct Use {
    std::optional<Reference> read;
    /// Over what names a value, and then what names its user.
    IntSet points;
  };

  /// The flows of a nest.
  static std::vector<Flow> list(const Model &model);

  Value getArray() const { return array; }
  std::optional<Reference> getWrite() const { return write; }
  ArrayRef<Use> getUses() const { return uses; }

  /// The number of a use, and where its users are.
  using Destination = std::pair<unsigned, AffineMap>;
  /// The traffic to each destination, from where the values start. Those that
  /// share a route share its cost.
  SmallVector<Shipment, 2> measure(const Topology &topology, AffineMap from,
                                   ArrayRef<Destination> to) const;

private:
  struct Span {
    double low = 0;
    double high = -1;
  };
  struct Axis {
    /// Whether the coordinates are whole numbers, and not places within blocks.
    bool isWhole = false;
    /// The length of the cycle that the coordinate goes round, or 0.
    double period = 0;
  };
  /// Where the sources are, or the users of one use.
  struct Boxes {
    /// For each sample, the processors along each axis.
    std::vector<std::array<Span, 2>> spans;
    std::array<Axis, 2> axes;
    /// Whether they fill their boxes, unlike a diagonal.
    bool isFull = true;
    /// The processors in the box around the start of every span.
    double reach = 1;
  };

  Flow(Value array, std::optional<Reference> write)
      : array(array), write(write) {}
  static Span getOffsets(const Boxes &users, const Boxes &sources,
                         size_t sample, size_t axis, bool wraps);
  void drawSamples();
  /// `end` is the number of a use, or one past the last for the sources.
  const Boxes &locate(const Topology &topology, size_t end,
                      AffineMap place) const;
  void addRoutes(const Topology &topology, size_t sample, const Boxes &sources,
                 ArrayRef<const Boxes *> users,
                 MutableArrayRef<Shipment> traffic) const;

  Value array;
  std::optional<Reference> write;
  SmallVector<Use, 2> uses;
  std::vector<Sample> samples;
  /// For each use and sample, the corners of the users.
  std::vector<std::vector<SmallVector<Coordinates, 2>>> corners;
  /// The search asks about the same places many times.
  mutable std::map<std::pair<size_t, const void *>, Boxes> located;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_MODEL_FLOWS_H
