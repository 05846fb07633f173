//===- Constants.cpp - The data of constant arrays ------------------------===//

#include "Limits.h"
#include "Source.h"
#include "gridloom/Dialect/Interchange.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Dialect/Word.h"
#include "gridloom/Frontend/Input.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectResourceBlobManager.h"

#include <random>

namespace mlir::grid {

using namespace frontend;

static bool canExpand(ShapedType type) {
  return isWordType(type.getElementType()) &&
         hasAtMost(type.getShape(), kMaxExpandedWords);
}

DenseElementsAttr frontend::getDenseData(ElementsAttr data) {
  if (auto dense = dyn_cast<DenseElementsAttr>(data))
    return dense;
  ShapedType type = data.getShapedType();
  if (auto sparse = dyn_cast<SparseElementsAttr>(data);
      sparse && canExpand(type))
    return DenseElementsAttr::get(
        type, llvm::to_vector(sparse.getValues<Attribute>()));

  auto resource = dyn_cast<DenseResourceElementsAttr>(data);
  if (!resource || !resource.getRawHandle().getBlob())
    return {};
  ArrayRef<char> bytes = resource.getData();
  // A resource gives each i1 a byte, where a dense attribute packs them.
  if (type.getElementType().isInteger(1)) {
    if (std::cmp_not_equal(bytes.size(), type.getNumElements()))
      return {};
    return DenseElementsAttr::get(
        type, llvm::map_to_vector(bytes, [](char byte) { return byte != 0; }));
  }
  bool isSplat = false;
  if (!DenseElementsAttr::isValidRawBuffer(type, bytes, isSplat))
    return {};
  return DenseElementsAttr::getFromRawBuffer(type, bytes);
}

/// Elided constants are mostly weights. Positive ones that sum to about 1 along
/// each row keep a network's values finite, variances included.
static DenseElementsAttr drawData(ShapedType type, std::mt19937_64 &random) {
  Type element = type.getElementType();
  auto real = dyn_cast<FloatType>(element);
  unsigned width = getWordWidth(element);
  int64_t words = type.getNumElements();
  if (width == 1) {
    SmallVector<bool> bits(words);
    for (bool &bit : bits)
      bit = random() % 2 != 0;
    return DenseElementsAttr::get(type, bits);
  }

  int64_t row = type.getRank() > 1
                    ? ShapedType::getNumElements(type.getShape().drop_front())
                    : 1;
  unsigned size = llvm::divideCeil(width, 8);
  std::vector<char> bytes(words * size);
  for (int64_t word = 0; word < words; ++word) {
    APInt bits(width, random() % 4);
    if (real) {
      APFloat value(static_cast<double>((random() % 1024) + 1) /
                    static_cast<double>(512 * row));
      bool inexact = false;
      value.convert(real.getFloatSemantics(), APFloat::rmNearestTiesToEven,
                    &inexact);
      bits = value.bitcastToAPInt();
    }
    llvm::StoreIntToMemory(
        bits, reinterpret_cast<uint8_t *>(&bytes[word * size]), size);
  }
  return DenseElementsAttr::getFromRawBuffer(type, bytes);
}

/// Gives each constant array the data that `getData` returns for it, if any.
static void
replaceData(ModuleOp module,
            function_ref<DenseElementsAttr(Location, ElementsAttr)> getData) {
  auto get = [&](Operation *op, Attribute value) {
    auto elements = dyn_cast_if_present<ElementsAttr>(value);
    return elements ? getData(op->getLoc(), elements) : nullptr;
  };
  module.walk([&](Operation *op) {
    if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
      if (DenseElementsAttr data = get(op, constant.getValue()))
        constant.setValueAttr(data);
    } else if (auto global = dyn_cast<memref::GlobalOp>(op)) {
      if (DenseElementsAttr data = get(op, global.getInitialValueAttr()))
        global.setInitialValueAttr(data);
    }
  });
}

void makeConstantsDense(ModuleOp module) {
  replaceData(module,
              [](Location, ElementsAttr data) { return getDenseData(data); });
}

bool frontend::isElided(Attribute data) {
  auto resource = dyn_cast<DenseResourceElementsAttr>(data);
  return resource && !resource.getRawHandle().getBlob();
}

bool fillElidedConstants(ModuleOp module, bool sparesLarge) {
  // Every run must give a program the same data.
  // NOLINTNEXTLINE(bugprone-random-generator-seed)
  std::mt19937_64 random(1);
  SmallVector<Location> filled;
  replaceData(module, [&](Location loc, ElementsAttr data) {
    if (!isElided(data) || !canExpand(data.getShapedType()) ||
        (sparesLarge && data.getNumElements() > kSmallConstantWords))
      return DenseElementsAttr();
    filled.push_back(loc);
    return drawData(data.getShapedType(), random);
  });
  if (filled.size() == 1)
    emitWarning(filled.front(), "the data of this constant was elided, so it "
                                "gets seeded random values");
  else if (!filled.empty())
    emitWarning(filled.front(), "the data of ")
        << filled.size() << " constants, such as this, is missing or was "
        << "elided, so they get seeded random values";
  return !filled.empty();
}

} // namespace mlir::grid
