//===- Ends.cpp - The ends of a send, as the page numbers them ------------===//

#include "Ends.h"

#include "gridloom/Dialect/Booking.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Report/Page.h"

namespace json = llvm::json;

namespace mlir::grid {

Ends::Ends(func::FuncOp function, Blocks blocks)
    : blocks(blocks), stores(getMachine(function).getDescription().stores) {
  Booking booking(function);
  function.walk([&](SendOp send) {
    Sides own{booking.getSite(send.getSource()).store,
              booking.getSite(send.getDest()).store};
    if (own.source || own.dest)
      sides[send] = own;
  });
}

static Edge getEdge(Port port) {
  if (port.place.row == port.gate.row)
    return port.place.col < port.gate.col ? Edge::West : Edge::East;
  return port.place.row < port.gate.row ? Edge::North : Edge::South;
}

unsigned Ends::locateStore(unsigned store,
                           std::optional<Point> processor) const {
  Edge edge = processor
                  ? getEdge(stores[store].getPort(blocks.grid, *processor))
                  : stores[store].edges.front();
  return blocks.cells.size() + kEdgeNames.size() * store +
         llvm::to_underlying(edge);
}

std::pair<unsigned, unsigned> Ends::locate(SendOp op, Point source,
                                           Point dest) const {
  auto [from, to] = sides.lookup(op);
  return {from ? locateStore(*from, to ? std::nullopt : std::optional(dest))
               : blocks.getCell(source),
          to ? locateStore(*to, from ? std::nullopt : std::optional(source))
             : blocks.getCell(dest)};
}

json::Array describeStores(const Description &machine) {
  json::Array all;
  for (const Store &store : machine.stores) {
    json::Array edges;
    for (Edge edge : store.edges)
      edges.push_back(llvm::to_underlying(edge));
    all.push_back(json::Object{
        {"name", toUtf8(store.name)},
        {"edges", std::move(edges)},
        {"copies", store.countCopies(machine.grid)},
        {"capacity",
         store.capacity ? json::Value(store.capacity->amount) : nullptr},
        {"unit",
         !store.capacity || store.capacity->isInBytes() ? "byte" : "word"}});
  }
  return all;
}

} // namespace mlir::grid
