//===- Npy.cpp - The data of a .npy file ----------------------------------===//

#include "gridloom/Data/Npy.h"

#include "gridloom/Dialect/Word.h"

#include "NpyValues.h"
#include "Words.h"

#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

static char getKind(Type type, bool isUnsigned) {
  if (isa<FloatType>(type))
    return 'f';
  if (type.isInteger(1))
    return 'b';
  return isUnsigned ? 'u' : 'i';
}

/// The type that holds a word in a file. NumPy has no bf16.
static Type getStoredType(Type type) {
  return type.isBF16() ? Float32Type::get(type.getContext()) : type;
}

static std::string getNumpyName(char kind, int64_t bytes) {
  std::string bits = std::to_string(bytes * 8);
  switch (kind) {
  case 'b':
    return bytes == 1 ? "bool" : "bool" + bits;
  case 'i':
    return "int" + bits;
  case 'u':
    return "uint" + bits;
  case 'f':
    return "float" + bits;
  default:
    return "complex" + bits;
  }
}

/// Whether `type` is an integer that does not fill its bytes.
static bool isNarrow(Type type) {
  return getWordWidth(type) != getWordBytes(type) * 8;
}

llvm::Error checkNpyType(const NpyHeader &header) {
  int64_t fewest = header.kind == 'f' ? 2 : 1;
  int64_t most = header.kind == 'b' ? 1 : 8;
  if (header.kind != 'c' && llvm::isPowerOf2_64(header.itemBytes) &&
      header.itemBytes >= fewest && header.itemBytes <= most)
    return llvm::Error::success();
  return llvm::createStringError("expected booleans, integers or real floats "
                                 "of up to 64 bits, but found " +
                                 getNumpyName(header.kind, header.itemBytes) +
                                 "; convert it with astype");
}

/// Fills `array` from word `first` on of `data`, whose first subscript varies
/// fastest.
static void readFortranOrder(StringRef data, ArrayRef<int64_t> shape,
                             int64_t first, HostArray &array) {
  int64_t size = getWordBytes(array.elementType);
  SmallVector<int64_t> strides = {size};
  for (int64_t extent : shape)
    strides.push_back(strides.back() * extent);
  SmallVector<int64_t> subscripts(shape.size());
  int64_t offset = 0;
  for (size_t dim = shape.size(); dim-- > 0; first /= shape[dim]) {
    subscripts[dim] = first % shape[dim];
    offset += subscripts[dim] * strides[dim];
  }
  fillWords(array, [&](int64_t) {
    uint64_t bits = 0;
    std::memcpy(&bits, data.begin() + offset, size);
    for (size_t dim : llvm::reverse(llvm::seq(shape.size()))) {
      offset += strides[dim];
      if (++subscripts[dim] < shape[dim])
        break;
      subscripts[dim] = 0;
      offset -= strides[dim + 1];
    }
    return bits;
  });
}

/// The bits of a file's words, in the host's order.
static llvm::Expected<HostArray> readStored(const NpyHeader &header,
                                            StringRef data, Type storedType,
                                            int64_t first,
                                            std::optional<int64_t> count) {
  auto bytes = static_cast<uint64_t>(header.itemBytes);
  for (int64_t extent : header.shape)
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, extent);
  if (data.size() < bytes)
    return llvm::createStringError(
        llvm::formatv("expected {0} bytes of data after the header, but found "
                      "{1}; the file is cut short",
                      bytes, data.size()));
  HostArray array(storedType,
                  count ? ArrayRef(*count) : ArrayRef(header.shape));
  if (array.bytes.empty())
    return array;
  if (header.fortranOrder)
    readFortranOrder(data, header.shape, first, array);
  else
    std::memcpy(array.bytes.data(), data.begin() + first * header.itemBytes,
                array.bytes.size());
  if (header.bigEndian)
    for (auto word = array.bytes.begin(); word != array.bytes.end();
         word += header.itemBytes)
      std::reverse(word, word + header.itemBytes);
  return array;
}

/// Without a count, reads the whole array in the file's shape.
static llvm::Expected<HostArray> read(StringRef file, Type elementType,
                                      int64_t first,
                                      std::optional<int64_t> count) {
  llvm::Expected<NpyHeader> header = parseNpyHeader(file);
  if (!header)
    return header.takeError();
  if (llvm::Error error = checkNpyType(*header))
    return error;
  llvm::Expected<HostArray> stored = readStored(
      *header, file.drop_front(header->dataOffset),
      IntegerType::get(elementType.getContext(), header->itemBytes * 8), first,
      count);
  if (!stored)
    return stored;
  return convertValues(std::move(*stored), *header, elementType, first);
}

llvm::Error checkNpyData(StringRef file, Type elementType) {
  constexpr int64_t kWordsAtOnce = int64_t{1} << 16;
  if (llvm::Error error = read(file, elementType, 0, 0).takeError())
    return error;
  NpyHeader header = llvm::cantFail(parseNpyHeader(file));
  if (needsNoConversion(header, elementType))
    return llvm::Error::success();
  int64_t words = ShapedType::getNumElements(header.shape);
  for (int64_t first = 0; first < words; first += kWordsAtOnce)
    if (llvm::Error error = read(file, elementType, first,
                                 std::min(kWordsAtOnce, words - first))
                                .takeError())
      return error;
  return llvm::Error::success();
}

llvm::Expected<HostArray> readNpy(StringRef file, Type elementType) {
  return read(file, elementType, 0, std::nullopt);
}

llvm::Expected<HostArray> readNpy(StringRef file, Type elementType,
                                  int64_t first, int64_t count) {
  return read(file, elementType, first, count);
}

static void writeHeader(raw_ostream &os, const HostArray &array, char kind) {
  int64_t bytes = getWordBytes(getStoredType(array.elementType));
  std::string text = llvm::formatv(
      "{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': ({3}{4}), }",
      bytes == 1 ? '|' : '<', kind, bytes,
      llvm::make_range(array.shape.begin(), array.shape.end()),
      array.shape.size() == 1 ? "," : "");
  // The magic string, the version and the length come first, and the data
  // starts at a multiple of 64 bytes.
  constexpr size_t kPrefix = 10;
  text.resize(llvm::alignTo(kPrefix + text.size() + 1, 64) - kPrefix, ' ');
  text.back() = '\n';
  os << "\x93NUMPY" << '\1' << '\0';
  llvm::support::endian::write<uint16_t>(os, text.size(),
                                         llvm::endianness::little);
  os << text;
}

void writeNpy(raw_ostream &os, const HostArray &array, bool isUnsigned) {
  Type type = array.elementType;
  char kind = getKind(type, isUnsigned);
  writeHeader(os, array, kind);
  if (!type.isBF16() && !isNarrow(type)) {
    os << StringRef(reinterpret_cast<const char *>(array.bytes.data()),
                    array.bytes.size());
    return;
  }
  int64_t bytes = getWordBytes(getStoredType(type));
  for (int64_t index = 0, end = array.getNumWords(); index < end; ++index) {
    APInt word = getWord(array, index);
    uint64_t bits = word.getZExtValue();
    if (type.isBF16())
      bits <<= 16;
    else if (kind == 'i')
      bits = word.getSExtValue();
    os.write(reinterpret_cast<const char *>(&bits), bytes);
  }
}

llvm::Expected<NpyFile> NpyFile::open(StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return llvm::createStringError("cannot read the file: " +
                                   file.getError().message());
  llvm::Expected<NpyHeader> header = parseNpyHeader((*file)->getBuffer());
  if (!header)
    return header.takeError();
  return NpyFile{std::move(*file), std::move(*header)};
}

} // namespace mlir::grid
