//===- Npy.cpp - The data of a .npy file ----------------------------------===//

#include "gridloom/Data/Npy.h"

#include "Words.h"

#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

static char getKind(Type type) {
  if (isa<FloatType>(type))
    return 'f';
  return type.isInteger(1) ? 'b' : 'i';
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
  return getBitWidth(type) != getWordBytes(type) * 8;
}

llvm::Error checkNpyType(const NpyHeader &header, Type elementType) {
  char kind = getKind(elementType);
  int64_t bytes = getWordBytes(getStoredType(elementType));
  if ((header.kind == 'u' ? 'i' : header.kind) == kind &&
      header.itemBytes == bytes)
    return llvm::Error::success();
  return llvm::createStringError(
      llvm::formatv("expected {0} data for {1}, but found {2}; convert it with "
                    "astype('{0}')",
                    getNumpyName(kind, bytes), elementType,
                    getNumpyName(header.kind, header.itemBytes)));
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

/// The words of a file in the host's order, with the type that they have there.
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

/// Clears the bits that a narrow integer does not use. Fails if that would lose
/// part of a value.
static llvm::Error narrow(HostArray &array, const NpyHeader &header,
                          int64_t first) {
  unsigned width = getBitWidth(array.elementType);
  for (int64_t index = 0, end = array.getNumWords(); index < end; ++index) {
    std::byte *word = &array.bytes[index * header.itemBytes];
    uint64_t bits = 0;
    std::memcpy(&bits, word, header.itemBytes);
    int64_t value = llvm::SignExtend64(bits, header.itemBytes * 8);
    if (header.kind == 'b')
      bits = bits != 0 ? 1 : 0;
    else if (header.kind == 'i' && llvm::isIntN(width, value))
      bits &= llvm::maxUIntN(width);
    if (!llvm::isUIntN(width, bits))
      return llvm::createStringError(llvm::formatv(
          "expected values that fit in {0}, but word {1} is {2}",
          array.elementType, first + index,
          header.kind == 'i' ? std::to_string(value) : std::to_string(bits)));
    std::memcpy(word, &bits, header.itemBytes);
  }
  return llvm::Error::success();
}

static HostArray roundToBF16(const HostArray &wide, Type type) {
  HostArray array(type, wide.shape);
  fillWords(array, [&](int64_t index) {
    APFloat value(APFloat::IEEEsingle(), getWord(wide, index));
    return convertFloat(value, APFloat::BFloat())
        .bitcastToAPInt()
        .getZExtValue();
  });
  return array;
}

/// Without a count, it reads the whole in its own shape.
static llvm::Expected<HostArray> read(StringRef file, Type elementType,
                                      int64_t first,
                                      std::optional<int64_t> count) {
  llvm::Expected<NpyHeader> header = parseNpyHeader(file);
  if (!header)
    return header.takeError();
  if (llvm::Error error = checkNpyType(*header, elementType))
    return error;
  llvm::Expected<HostArray> array =
      readStored(*header, file.drop_front(header->dataOffset),
                 getStoredType(elementType), first, count);
  if (!array)
    return array;
  if (elementType.isBF16())
    return roundToBF16(*array, elementType);
  if (isNarrow(elementType))
    if (llvm::Error error = narrow(*array, *header, first))
      return error;
  return array;
}

llvm::Expected<HostArray> readNpy(StringRef file, Type elementType) {
  return read(file, elementType, 0, std::nullopt);
}

llvm::Expected<HostArray> readNpy(StringRef file, Type elementType,
                                  int64_t first, int64_t count) {
  return read(file, elementType, first, count);
}

static void writeHeader(raw_ostream &os, const HostArray &array) {
  int64_t bytes = getWordBytes(getStoredType(array.elementType));
  std::string text = llvm::formatv(
      "{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': ({3}{4}), }",
      bytes == 1 ? '|' : '<', getKind(array.elementType), bytes,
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

void writeNpy(raw_ostream &os, const HostArray &array) {
  writeHeader(os, array);
  Type type = array.elementType;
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
    else if (getKind(type) == 'i')
      bits = word.getSExtValue();
    os.write(reinterpret_cast<const char *>(&bits), bytes);
  }
}

} // namespace mlir::grid
