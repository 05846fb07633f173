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

/// The placements of a nest: any choice of one option for each map. A statement
/// runs at the home of one of its anchors, under any layout of that array. If
/// the array has another layout, the nest redistributes it.
class PlacementSpace {
public:
  /// `lead` is the statement with the most work. If the nest `isMirrored`, it
  /// costs the same with rows and columns swapped, so only one way is listed.
  PlacementSpace(const Model &model, ArrayRef<SmallVector<Anchor>> anchors,
                 const Topology &topology, ArrayRef<LayoutOffer> offers,
                 unsigned lead, bool isMirrored);

  /// A number for each map, among its options.
  using Options = SmallVector<unsigned>;

  Placement getPlacement(const Options &point) const;
  /// For each array that the nest only reads, the option that puts its words at
  /// their first users, if the lead has that option.
  SmallVector<std::pair<unsigned, unsigned>>
  getFirstUsers(unsigned leadOption) const;
  /// The anchor of an option of the lead, as in ", S0 at C[i, j]", and how many
  /// earlier options have it too.
  const std::pair<std::string, unsigned> &describe(unsigned leadOption) const {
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
  void addAligned(unsigned statement, ArrayRef<LayoutOffer> offers);

  const Model &model;
  SmallVector<Value> arrays;
  SmallVector<std::pair<std::string, unsigned>> names;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SPACE_PLACEMENT_H
