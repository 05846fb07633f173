//===- Placement.h - Where statements run and arrays live -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SPACE_PLACEMENT_H
#define GRIDLOOM_LIB_MAPPING_SPACE_PLACEMENT_H

#include "Anchors.h"
#include "Layouts.h"

#include "llvm/ADT/SetVector.h"

namespace mlir::grid {

/// A place for each statement of a nest, and a layout for each array of the
/// nest's isolated function.
struct Placement {
  ArrayRef<AffineMap> getPlaces() const {
    return ArrayRef(maps).take_front(numStatements);
  }
  ArrayRef<AffineMap> getLayouts() const {
    return ArrayRef(maps).drop_front(numStatements);
  }

  Topology topology;
  /// The places, and then the layouts.
  SmallVector<AffineMap> maps;
  unsigned numStatements = 0;
};

using MapSet = SetVector<AffineMap, SmallVector<AffineMap>>;

/// The layouts that a nest is offered for one of its arrays.
struct LayoutOffer {
  SmallVector<AffineMap> layouts;
  /// For an array that may also be aligned with its users, the fewest
  /// processors that it must span then.
  std::optional<double> leastSpan;
};

/// The statement of a nest with the most work.
struct Lead {
  unsigned statement;
  /// Whether the nest costs the same with rows and columns swapped, so that
  /// only one way is listed.
  bool isMirrored = false;
  /// The loops over which it may sum in any order.
  ArrayRef<unsigned> reductionLoops;
};

/// What sets one place of the lead apart.
struct PlaceName {
  /// As in ", S0 at C[i, j]".
  std::string anchor;
  /// How many earlier places have that too.
  unsigned view = 0;
  /// Whether it divides the grid into layers, which only partial results can
  /// make use of.
  bool hasLayers = false;
};

/// The placements of a nest: any choice of one option for each map. A statement
/// runs at the home of one of its anchors, under any layout of that array. If
/// the array has another layout, the nest redistributes it.
class PlacementSpace {
public:
  PlacementSpace(const Model &model, ArrayRef<SmallVector<Anchor>> anchors,
                 const Topology &topology, ArrayRef<LayoutOffer> offers,
                 const Lead &leader);

  /// A number for each map, among its options.
  using Options = SmallVector<unsigned>;

  Placement getPlacement(const Options &point) const;
  /// For each array that the nest only reads, the option that puts its words at
  /// their first users, if the lead has that option.
  SmallVector<std::pair<unsigned, unsigned>>
  getFirstUsers(unsigned leadOption) const;
  const PlaceName &describe(unsigned leadOption) const {
    return names[leadOption];
  }

  const Topology topology;
  const unsigned lead;
  /// For each map, the likeliest first.
  std::vector<MapSet> options;

private:
  unsigned getNumber(Value array) const;
  SmallVector<AffineMap> getViews(Value array) const;
  void addPlaces(unsigned statement, ArrayRef<Anchor> anchors);
  void addLeadPlaces(ArrayRef<Anchor> anchors, bool isMirrored);
  void addLayers(ArrayRef<unsigned> reductionLoops);
  void addAligned(unsigned statement, ArrayRef<LayoutOffer> offers);

  const Model &model;
  SmallVector<Value> arrays;
  SmallVector<PlaceName, 0> names;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SPACE_PLACEMENT_H
