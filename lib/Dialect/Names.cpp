//===- Names.cpp - What arrays and loops are called -----------------------===//

#include "gridloom/Dialect/Names.h"

#include "gridloom/Dialect/DumpStream.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

/// Whether `name` is `prefix` and then a number.
static bool isCounted(StringRef name, StringRef prefix) {
  return name.consume_front(prefix) && !name.empty() &&
         llvm::all_of(name, llvm::isDigit);
}

bool isNumbered(StringRef name) {
  return isCounted(name, "") || isCounted(name, "arg");
}

StringRef getGivenName(Value value) {
  auto named = value.getLoc()->findInstanceOf<NameLoc>();
  return named && !isNumbered(named.getName()) ? named.getName() : StringRef();
}

void setGivenName(Value value, const Twine &name) {
  Location place = dropNames(value.getLoc());
  auto text = StringAttr::get(value.getContext(), name);
  value.setLoc(text.empty() ? place : NameLoc::get(text, place));
}

Location dropNames(Location location) {
  while (auto named = dyn_cast<NameLoc>(location))
    location = named.getChildLoc();
  if (!location->findInstanceOf<NameLoc>())
    return location;
  AttrTypeReplacer replacer;
  replacer.addReplacement([](NameLoc named) -> Attribute {
    return LocationAttr(dropNames(named));
  });
  return cast<LocationAttr>(replacer.replace(LocationAttr(location)));
}

/// The array or allocation that `value` gives access to.
static Value getOrigin(Value value) {
  if (auto local = value.getDefiningOp<LocalOp>())
    value = local.getBuffer();
  auto home = value.getDefiningOp<HomeOp>();
  return home ? home.getArray() : value;
}

template <typename Attr>
static Attr getArgumentAttr(BlockArgument argument, StringRef name) {
  auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
  return function
             ? function.getArgAttrOfType<Attr>(argument.getArgNumber(), name)
             : nullptr;
}

std::string getName(Value arrayOrBuffer) {
  Value origin = getOrigin(arrayOrBuffer);
  if (auto alloc = origin.getDefiningOp<AllocOp>(); alloc && alloc.getLabel())
    return alloc.getLabelAttr().str();
  StringRef name = getGivenName(origin);
  return name.empty() ? getIdentifier(origin) : name.str();
}

std::string getIdentifier(Value arrayOrBuffer) {
  Value origin = getOrigin(arrayOrBuffer);
  if (auto argument = dyn_cast<BlockArgument>(origin)) {
    if (auto given =
            getArgumentAttr<StringAttr>(argument, GridDialect::kIdentifierAttr))
      return given.str();
    if (auto result =
            getArgumentAttr<IntegerAttr>(argument, GridDialect::kResultAttr))
      return "result" + std::to_string(result.getInt());
    return "arg" + std::to_string(argument.getArgNumber());
  }
  if (auto global = origin.getDefiningOp<memref::GetGlobalOp>())
    return global.getName().str();
  auto named = dyn_cast<NameLoc>(origin.getLoc());
  if (auto inner = named ? dyn_cast<NameLoc>(named.getChildLoc()) : nullptr)
    return inner.getName().str();
  if (auto alloc = origin.getDefiningOp<AllocOp>(); alloc && alloc.getLabel())
    return alloc.getLabelAttr().str();
  return named ? named.getName().str() : "tmp";
}

Location getArrayLoc(StringRef name, StringRef identifier, Location location) {
  MLIRContext *context = location.getContext();
  auto inner =
      NameLoc::get(StringAttr::get(context, identifier), dropNames(location));
  return name == identifier
             ? inner
             : NameLoc::get(StringAttr::get(context, name), inner);
}

NameScope NameScope::forLoops() {
  NameScope scope;
  for (StringRef name :
       {"row", "col", "pos", "mod", "floordiv", "ceildiv", "symbol"})
    scope.reserve(name);
  return scope;
}

std::string NameScope::claim(StringRef wish) {
  std::string stem = wish.str();
  for (char &c : stem)
    if (!llvm::isAlnum(c) && c != '.' && c != '$')
      c = '_';
  if (!llvm::isAlpha(stem[0]) && stem[0] != '_')
    stem.insert(0, "_");
  std::string name = stem;
  for (unsigned count = 1; !taken.insert(name).second; ++count)
    name = stem + "_" + std::to_string(count);
  return name;
}

void nameCoordinate(BlockArgument coordinate, Value loop) {
  StringRef name = getGivenName(loop);
  setGivenName(coordinate, (name.empty() ? "" : "_") + name);
}

SmallVector<std::string> getLoopNames(ArrayRef<std::string> coordinates) {
  NameScope scope = NameScope::forLoops();
  SmallVector<std::string> names = getNumberedNames("d", coordinates.size());
  for (auto [name, coordinate] : llvm::zip_equal(names, coordinates)) {
    StringRef wish = coordinate;
    wish.consume_front("_");
    // Whatever a loop is called, dK stands for the one at depth K.
    if (!wish.empty() && !isNumbered(wish) && !isCounted(wish, "d"))
      name = scope.claim(wish);
  }
  return names;
}

SmallVector<std::string> getLoopNames(StmtOp statement) {
  return getLoopNames(llvm::map_to_vector(
      statement.getBody()->getArguments(),
      [](Value coordinate) { return getGivenName(coordinate).str(); }));
}

SmallVector<std::string> getNumberedNames(StringRef prefix, unsigned count) {
  SmallVector<std::string> names;
  for (unsigned k = 0; k < count; ++k)
    names.push_back((prefix + Twine(k)).str());
  return names;
}

SmallVector<std::string> getSubscriptNames(unsigned rank) {
  SmallVector<std::string> names = getNumberedNames("i", rank);
  for (auto [name, letter] : llvm::zip(names, StringRef("ijklmn")))
    name = letter;
  return names;
}

SmallVector<std::string> getProcessorNames(unsigned numCoordinates,
                                           StringRef prefix) {
  if (numCoordinates == 1)
    return {(prefix + "pos").str()};
  return {(prefix + "row").str(), (prefix + "col").str()};
}

void printReadably(ModuleOp module, raw_ostream &os) {
  WalkResult resources = module.walk([](Operation *op) {
    return op->getAttrDictionary().walk(
        [](DenseResourceElementsAttr) { return WalkResult::interrupt(); });
  });
  // In local scope the printer leaves out resources as well as aliases.
  DumpStream dump(os);
  module->print(dump, OpPrintingFlags().printNameLocAsPrefix().useLocalScope(
                          !resources.wasInterrupted()));
  dump << '\n';
}

} // namespace mlir::grid
