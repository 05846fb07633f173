//===- Router.h - Transfers as hops that share their links ------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_ROUTER_H
#define GRIDLOOM_LIB_LOWERING_ROUTER_H

#include "Events.h"

namespace mlir::grid {

/// Replaces `transfers`, which are among those of `activity`, by the halos of a
/// pipeline or a tree. They run just before the exchange that needs them.
void routeTransfers(const Activity &activity,
                    ArrayRef<const Transfer *> transfers, Route route);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_ROUTER_H
