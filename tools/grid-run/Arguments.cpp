//===- Arguments.cpp - The values that a run starts from ------------------===//

#include "Arguments.h"

#include "Inputs.h"
#include "gridloom/Data/Npy.h"
#include "gridloom/Data/Random.h"
#include "gridloom/Data/Scalar.h"
#include "gridloom/Dialect/Interchange.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Frontend/Naming.h"
#include "gridloom/Machine/Spelling.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

/// The most that a simulation's arguments and results may take together.
static constexpr uint64_t kMaxHostGiB = 8;

static Attribute getAttribute(BlockArgument argument, StringRef name) {
  return cast<func::FuncOp>(argument.getOwner()->getParentOp())
      .getArgAttr(argument.getArgNumber(), name);
}

/// The extents of a scalar or of a ranked array.
static ArrayRef<int64_t> getShape(BlockArgument argument) {
  auto array = dyn_cast<ShapedType>(getSourceType(argument));
  return array ? array.getShape() : ArrayRef<int64_t>();
}

static std::string formatShape(ArrayRef<int64_t> shape) {
  if (shape.empty())
    return "a scalar";
  auto format = [](int64_t extent) {
    return ShapedType::isDynamic(extent) ? "?" : std::to_string(extent);
  };
  return "shape " + llvm::join(llvm::map_range(shape, format), "x");
}

/// The product of `shape`, or the largest number if that overflows.
static uint64_t countWords(ArrayRef<int64_t> shape) {
  uint64_t words = 1;
  for (int64_t extent : shape)
    words = llvm::SaturatingMultiply<uint64_t>(words, extent);
  return words;
}

static llvm::Error checkType(Type type) {
  if (isWordType(type) || (isa<MemRefType, RankedTensorType>(type) &&
                           isWordType(getElementTypeOrSelf(type))))
    return llvm::Error::success();
  return llvm::createStringError(llvm::formatv(
      "expected an argument that is a scalar or a ranked array of i1 to i64, "
      "index, f16, bf16, f32 or f64, but found {0}",
      type));
}

llvm::Error Arguments::addShape(BlockArgument argument,
                                ArrayRef<int64_t> shape) {
  ArrayRef<int64_t> expected = getShape(argument);
  if (failed(verifyCompatibleShape(expected, shape)))
    return llvm::createStringError("expected " + formatShape(expected) +
                                   ", but found " + formatShape(shape));
  if (countWords(shape) > kMaxArrayWords)
    return llvm::createStringError(
        llvm::formatv("an array of {0} is past the limit of {1} words",
                      formatShape(shape), kMaxArrayWords));
  if (ShapedType::isDynamicShape(expected))
    facts[argument.getArgNumber()] = SmallVector<int64_t>(shape);
  return llvm::Error::success();
}

llvm::Error Arguments::addScalar(BlockArgument argument,
                                 llvm::Expected<HostArray> scalar) {
  if (!scalar)
    return scalar.takeError();
  if (argument.getType().isIntOrIndex())
    facts[argument.getArgNumber()] = getInteger(*scalar);
  scalars.emplace(argument.getArgNumber(), std::move(*scalar));
  return llvm::Error::success();
}

llvm::Error Arguments::addFile(BlockArgument argument, StringRef path) {
  llvm::Expected<NpyFile> file = NpyFile::open(path);
  if (!file)
    return file.takeError();
  auto &[buffer, header] = *file;
  Type elementType = getElementTypeOrSelf(argument);
  if (llvm::Error error = addShape(argument, header.shape))
    return error;
  if (header.kind == 'u')
    unsignedFiles.insert(argument.getArgNumber());
  StringRef bytes = buffer->getBuffer();
  if (header.shape.empty())
    return addScalar(argument, readNpy(bytes, elementType));
  if (llvm::Error error =
          checksData ? checkNpyData(bytes, elementType) : checkNpyType(header))
    return error;
  buffer->dontNeedIfMmap();
  files[argument.getArgNumber()] = std::move(buffer);
  return llvm::Error::success();
}

llvm::Error Arguments::add(BlockArgument argument, StringRef value) {
  if (getAttribute(argument, GridDialect::kResultAttr))
    return llvm::createStringError("this argument stands for " +
                                   getIdentifier(argument) +
                                   " of the source, so it takes no value");
  if (llvm::Error error = checkType(argument.getType()))
    return error;
  if (isArrayFile(value))
    return addFile(argument, value);
  if (getShape(argument).empty())
    return addScalar(argument,
                     parseScalar(value, getElementTypeOrSelf(argument)));

  std::optional<SmallVector<int64_t>> shape = parseExtents(value);
  if (!shape)
    return llvm::createStringError(
        llvm::formatv("expected FILE.npy, or extents such as 20x25, for {0}",
                      argument.getType()));
  return addShape(argument, *shape);
}

FailureOr<Arguments> Arguments::parse(func::FuncOp function,
                                      ArrayRef<GivenArgument> given,
                                      bool checksData) {
  Arguments arguments;
  arguments.checksData = checksData;
  DenseSet<Value> seen;
  for (const auto &[key, value] : given) {
    std::string flag = llvm::formatv("--arg={0}={1}: ", key, value);
    llvm::Expected<BlockArgument> argument = findArgument(function, key);
    if (!argument)
      return function.emitError(flag) << llvm::toString(argument.takeError());
    if (!seen.insert(*argument).second)
      return emitError(argument->getLoc(), flag)
             << "argument " << argument->getArgNumber()
             << " is given twice; keep one of them";
    if (llvm::Error error = arguments.add(*argument, value))
      return emitError(argument->getLoc(), flag)
             << llvm::toString(std::move(error));
  }
  return arguments;
}

FailureOr<HostArray> Arguments::read(BlockArgument argument, int64_t first,
                                     int64_t count) const {
  unsigned index = argument.getArgNumber();
  Type elementType = getElementTypeOrSelf(argument);
  if (auto scalar = scalars.find(index); scalar != scalars.end())
    return scalar->second.slice(first, count);
  if (auto entry = files.find(index); entry != files.end()) {
    llvm::MemoryBuffer &file = *entry->second;
    llvm::Expected<HostArray> array =
        readNpy(file.getBuffer(), elementType, first, count);
    file.dontNeedIfMmap();
    if (!array)
      return emitError(argument.getLoc(),
                       llvm::formatv("--arg={0}={1}: {2}", index,
                                     file.getBufferIdentifier(),
                                     llvm::toString(array.takeError())));
    return std::move(*array);
  }
  if (auto value = cast_or_null<IntegerAttr>(
          getAttribute(argument, GridDialect::kValueAttr)))
    return makeInteger(value.getValue().sextOrTrunc(64).getSExtValue(),
                       elementType)
        .slice(first, count);
  if (getAttribute(argument, GridDialect::kResultAttr))
    return HostArray(elementType, count);
  auto function = cast<func::FuncOp>(argument.getOwner()->getParentOp());
  return makeRandomWords(elementType, getShape(argument), index,
                         Distribution::of(function, index), first, count);
}

bool Arguments::isUnsigned(BlockArgument argument) const {
  return unsignedFiles.contains(argument.getArgNumber()) ||
         getAttribute(argument, kUnsignedAttr);
}

bool Arguments::isSeeded(BlockArgument argument) const {
  unsigned index = argument.getArgNumber();
  return !scalars.contains(index) && !files.contains(index) &&
         !getAttribute(argument, GridDialect::kValueAttr) &&
         !getAttribute(argument, GridDialect::kResultAttr);
}

FailureOr<SmallVector<HostArray>>
Arguments::load(func::FuncOp function, unsigned count, bool hasArrays) const {
  SmallVector<HostArray> values;
  values.reserve(count);
  for (BlockArgument argument : function.getArguments().take_front(count)) {
    ArrayRef<int64_t> shape = getShape(argument);
    bool isWhole = hasArrays || shape.empty();
    FailureOr<HostArray> value =
        read(argument, 0, isWhole ? ShapedType::getNumElements(shape) : 0);
    if (failed(value))
      return failure();
    if (isWhole)
      value->shape.assign(shape.begin(), shape.end());
    values.push_back(std::move(*value));
  }
  return values;
}

bool hasFloatFile(ArrayRef<GivenArgument> given) {
  return llvm::any_of(given, [](const GivenArgument &argument) {
    if (!isArrayFile(argument.value))
      return false;
    std::optional<NpyFile> file =
        llvm::expectedToOptional(NpyFile::open(argument.value));
    return file && file->header.kind == 'f';
  });
}

LogicalResult checkLoadable(func::FuncOp function, unsigned processes) {
  uint64_t bytes = 0;
  for (BlockArgument argument : function.getArguments()) {
    if (llvm::Error error = checkType(argument.getType()))
      return emitError(argument.getLoc(), llvm::toString(std::move(error)));
    bytes = llvm::SaturatingMultiplyAdd<uint64_t>(
        countWords(getShape(argument)),
        getWordBytes(getElementTypeOrSelf(argument)), bytes);
  }
  uint64_t gibibytes = llvm::divideCeil(bytes, uint64_t{1} << 30);
  uint64_t limit = kMaxHostGiB * uint64_t{processes};
  if (gibibytes > limit)
    return function.emitError("the arguments and results take ")
           << gibibytes << " GiB, past the limit of " << limit
           << " GiB for a simulation; use smaller arrays, or --no-simulate";
  return success();
}

} // namespace mlir::grid
