//===- NpyHeader.cpp - The header of a .npy file --------------------------===//

#include "gridloom/Data/Npy.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

/// NumPy's own limit on rank.
static constexpr size_t kMaxRank = 64;

namespace {
/// Reads the Python dictionary that describes the array.
class DictionaryParser {
public:
  DictionaryParser(StringRef text, NpyHeader &header)
      : rest(text), header(header) {}

  llvm::Error parse();

private:
  bool consume(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }
  llvm::Error expected(StringRef what) const;
  std::optional<StringRef> parseString();
  llvm::Error parseEntry(llvm::StringSet<> &missing);
  llvm::Error parseType();
  llvm::Error parseOrder();
  llvm::Error parseShape();

  StringRef rest;
  NpyHeader &header;
};
} // namespace

llvm::Error DictionaryParser::expected(StringRef what) const {
  std::string message;
  llvm::raw_string_ostream os(message);
  os << "expected " << what << " in the header, but found \"";
  llvm::printEscapedString(rest.ltrim().take_front(24).rtrim(), os);
  os << '"';
  return llvm::createStringError(message);
}

std::optional<StringRef> DictionaryParser::parseString() {
  if (!consume("'") && !consume("\""))
    return std::nullopt;
  StringRef text = rest.take_front(rest.find_first_of("'\""));
  rest = rest.substr(text.size() + 1);
  return text;
}

llvm::Error DictionaryParser::parseType() {
  StringRef start = rest;
  StringRef code = parseString().value_or("");
  header.bigEndian = code.starts_with(">");
  if (code.find_first_of("<>|=") == 0)
    code = code.drop_front();
  if (code.find_first_of("biufc") != 0 ||
      code.drop_front().getAsInteger(10, header.itemBytes) ||
      header.itemBytes < 1 || header.itemBytes > 32) {
    rest = start;
    return expected("a type of numbers, such as '<f8',");
  }
  header.kind = code.front();
  return llvm::Error::success();
}

llvm::Error DictionaryParser::parseOrder() {
  header.fortranOrder = consume("True");
  if (!header.fortranOrder && !consume("False"))
    return expected("True or False");
  return llvm::Error::success();
}

llvm::Error DictionaryParser::parseShape() {
  if (!consume("("))
    return expected("a shape");
  while (!consume(")")) {
    if (header.shape.size() == kMaxRank)
      return expected("a shape of at most 64 extents");
    int64_t extent = 0;
    if (rest.starts_with("-") || rest.consumeInteger(10, extent))
      return expected("an extent");
    header.shape.push_back(extent);
    // Python 2 marks its long integers.
    rest.consume_front("L");
    if (!consume(",") && !rest.starts_with(")"))
      return expected("',' or ')'");
  }
  return llvm::Error::success();
}

llvm::Error DictionaryParser::parseEntry(llvm::StringSet<> &missing) {
  StringRef start = rest;
  StringRef key = parseString().value_or("");
  if (!missing.erase(key) || !consume(":")) {
    rest = start;
    return expected("'descr', 'fortran_order' and 'shape', once each,");
  }
  if (key == "descr")
    return parseType();
  return key == "shape" ? parseShape() : parseOrder();
}

llvm::Error DictionaryParser::parse() {
  if (!consume("{"))
    return expected("a dictionary");
  llvm::StringSet<> missing = {"descr", "fortran_order", "shape"};
  while (!missing.empty()) {
    if (llvm::Error error = parseEntry(missing))
      return error;
    if (!consume(",") && !rest.starts_with("}"))
      return expected("',' or '}'");
  }
  if (!consume("}") || !rest.trim().empty())
    return expected("the end of the dictionary");
  return llvm::Error::success();
}

llvm::Expected<NpyHeader> parseNpyHeader(StringRef file) {
  StringRef rest = file;
  if (!rest.consume_front("\x93NUMPY"))
    return llvm::createStringError(
        "expected a .npy file, but it does not start like one; write it with "
        "numpy.save");
  auto truncated = [&] {
    return llvm::createStringError(llvm::formatv(
        "the file ends within its header, after {0} bytes", file.size()));
  };
  if (rest.size() < 2 + sizeof(uint32_t))
    return truncated();

  unsigned major = rest.bytes_begin()[0];
  unsigned minor = rest.bytes_begin()[1];
  if (major < 1 || major > 3 || minor != 0)
    return llvm::createStringError(llvm::formatv(
        "expected version 1.0, 2.0 or 3.0 of the .npy format, but found "
        "{0}.{1}",
        major, minor));
  rest = rest.drop_front(2);
  size_t length = major == 1 ? llvm::support::endian::read16le(rest.data())
                             : llvm::support::endian::read32le(rest.data());
  rest = rest.drop_front(major == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
  if (rest.size() < length)
    return truncated();

  NpyHeader header;
  header.dataOffset = file.size() - rest.size() + length;
  if (llvm::Error error =
          DictionaryParser(rest.take_front(length), header).parse())
    return error;
  return header;
}

} // namespace mlir::grid
