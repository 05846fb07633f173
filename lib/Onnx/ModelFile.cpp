//===- ModelFile.cpp - The bytes of a model and of its weights ------------===//

#include "ModelFile.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <google/protobuf/wire_format_lite.h>

#include <bit>

namespace mlir::grid::importer {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;
namespace protobuf = google::protobuf;

static_assert(std::endian::native == std::endian::little,
              "ONNX's words are copied as they lie in the file");

llvm::Error ModelFile::refuse(const Twine &message) const {
  return llvm::createStringError(path + ": " + message);
}

/// Merges `bytes` into `message`, but for the field `number`, which goes to
/// `take` uncopied.
static bool parseExcept(StringRef bytes, protobuf::MessageLite &message,
                        int number, function_ref<bool(StringRef)> take) {
  using Wire = protobuf::internal::WireFormatLite;
  protobuf::io::CodedInputStream stream(bytes.bytes_begin(),
                                        static_cast<int>(bytes.size()));
  std::string others;
  while (std::cmp_less(stream.CurrentPosition(), bytes.size())) {
    int start = stream.CurrentPosition();
    uint32_t tag = stream.ReadTag();
    if (tag != Wire::MakeTag(number, Wire::WIRETYPE_LENGTH_DELIMITED)) {
      if (!Wire::SkipField(&stream, tag))
        return false;
      others += bytes.slice(start, stream.CurrentPosition());
      continue;
    }
    int size = 0;
    if (!stream.ReadVarintSizeAsInt(&size) || !stream.Skip(size) ||
        !take(bytes.substr(stream.CurrentPosition() - size, size)))
      return false;
  }
  return message.MergeFromString(others);
}

// The file is mapped, so the pages of weights that are skipped are never read.
bool ModelFile::parse() {
  auto parseInitializer = [&](StringRef bytes) {
    onnx::TensorProto *tensor = model.mutable_graph()->add_initializer();
    return parseExcept(bytes, *tensor, onnx::TensorProto::kRawDataFieldNumber,
                       [&](StringRef raw) {
                         rawData[tensor] = raw;
                         return true;
                       });
  };
  auto parseGraph = [&](StringRef bytes) {
    return parseExcept(bytes, *model.mutable_graph(),
                       onnx::GraphProto::kInitializerFieldNumber,
                       parseInitializer);
  };
  return parseExcept(buffer->getBuffer(), model,
                     onnx::ModelProto::kGraphFieldNumber, parseGraph);
}

static StringRef getExternal(const onnx::TensorProto &tensor, StringRef key) {
  for (const onnx::StringStringEntryProto &entry : tensor.external_data())
    if (entry.key() == key)
      return entry.value();
  return "";
}

static std::string resolve(const Twine &name) {
  SmallString<128> real;
  return fs::real_path(name, real) ? "" : real.str().str();
}

static bool liesIn(StringRef file, StringRef folder) {
  return !folder.empty() && file.consume_front(folder.rtrim('/')) &&
         file.starts_with("/");
}

llvm::Error ModelFile::findDataFile(const onnx::TensorProto &tensor) {
  if (tensor.data_location() != onnx::TensorProto::EXTERNAL)
    return llvm::Error::success();
  StringRef location = getExternal(tensor, "location");
  SmallString<128> relative(location);
  paths::remove_dots(relative, /*remove_dot_dot=*/true);
  std::string folder =
      resolve(paths::has_parent_path(path) ? paths::parent_path(path) : ".");
  std::string file = resolve(folder + "/" + relative);
  // A cache of downloads links the model and its data into one other folder.
  if (relative.empty() || paths::is_absolute(relative) ||
      *paths::begin(relative) == ".." ||
      (!file.empty() && !liesIn(file, folder) &&
       !liesIn(file, paths::parent_path(resolve(path)))))
    return refuse("expected the data of '" + tensor.name() +
                  "' in the model's folder, but it is at '" + location +
                  "'; save the model again, with its data beside it");
  if (!file.empty())
    dataFiles[location.str()] = file;
  return llvm::Error::success();
}

llvm::Error ModelFile::read(std::unique_ptr<llvm::MemoryBuffer> file) {
  buffer = std::move(file);
  path = buffer->getBufferIdentifier();
  if (buffer->getBufferSize() > INT_MAX)
    return refuse("an ONNX file holds at most 2 GiB; save the weights as "
                  "external data");
  if (!parse() || !model.has_graph() || model.opset_import().empty())
    return refuse("expected an ONNX model, but this file is cut short or of "
                  "another kind; export or download it again");
  SmallVector<const onnx::TensorProto *> tensors(
      llvm::make_pointer_range(model.graph().initializer()));
  for (const onnx::NodeProto &node : model.graph().node())
    for (const onnx::AttributeProto &attribute : node.attribute())
      tensors.push_back(&attribute.t());
  for (const onnx::TensorProto *tensor : tensors)
    if (llvm::Error error = findDataFile(*tensor))
      return error;
  return llvm::Error::success();
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
ModelFile::readExternal(const onnx::TensorProto &tensor, uint64_t size) const {
  auto found = dataFiles.find(getExternal(tensor, "location").str());
  if (found == dataFiles.end())
    return nullptr;
  auto getNumber = [&](StringRef key, uint64_t number) {
    StringRef text = getExternal(tensor, key);
    return !text.empty() && text.getAsInteger(10, number) ? UINT64_MAX : number;
  };
  uint64_t offset = getNumber("offset", 0);
  uint64_t total = 0;
  if (!fs::is_regular_file(found->second) ||
      fs::file_size(found->second, total) ||
      getNumber("length", size) != size ||
      llvm::SaturatingAdd(offset, size) > total)
    return llvm::createStringError(llvm::formatv(
        "'{0}' does not hold the {1} bytes of '{2}'; it is cut short, or "
        "belongs to another model",
        found->first, size, tensor.name()));
  return llvm::errorOrToExpected(
      llvm::MemoryBuffer::getFileSlice(found->second, size, offset));
}

/// The words that `tensor` lists in a field of their type.
static std::string getListed(const onnx::TensorProto &tensor, size_t size) {
  std::string bytes;
  auto append = [&](const auto &words) {
    for (auto word : words)
      bytes.append(reinterpret_cast<const char *>(&word),
                   std::min(size, sizeof(word)));
  };
  append(tensor.float_data());
  append(tensor.double_data());
  append(tensor.int32_data());
  append(tensor.int64_data());
  append(tensor.uint64_data());
  return bytes;
}

llvm::Expected<DenseElementsAttr>
ModelFile::getData(const onnx::TensorProto &tensor,
                   RankedTensorType type) const {
  size_t wordSize = llvm::divideCeil(type.getElementTypeBitWidth(), 8);
  size_t size = wordSize * type.getNumElements();
  std::string listed = getListed(tensor, wordSize);
  StringRef bytes = rawData.lookup_or(&tensor, StringRef(tensor.raw_data()));
  std::unique_ptr<llvm::MemoryBuffer> external;
  if (tensor.data_location() == onnx::TensorProto::EXTERNAL)
    if (llvm::Error error = readExternal(tensor, size).moveInto(external))
      return error;
  if (bytes.empty())
    bytes = external ? external->getBuffer() : StringRef(listed);
  if (bytes.empty() && size > 0)
    return DenseElementsAttr();
  if (bytes.size() != size)
    return llvm::createStringError(
        llvm::formatv("expected {0} bytes for '{1}', but found {2}; export the "
                      "model again",
                      size, tensor.name(), bytes.size()));
  if (type.getElementType().isInteger(1))
    return DenseElementsAttr::get(
        type, llvm::map_to_vector(bytes, [](char byte) { return byte != 0; }));
  return DenseElementsAttr::getFromRawBuffer(type,
                                             {bytes.begin(), bytes.end()});
}

} // namespace mlir::grid::importer
