//===- Inputs.cpp - The files that a run reads ----------------------------===//

#include "Inputs.h"

#include "gridloom/Machine/MachineFile.h"
#include "gridloom/Machine/Spelling.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/FileSystem.h"

#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace mlir::grid {

/// The flags, of any tool, whose whole value is the path of an input.
static constexpr auto kFileFlags =
    std::to_array<std::pair<StringLiteral, StringLiteral>>({
        {"irdl-file", "the IRDL file"},
        {"load-dialect-plugin", "a plugin"},
        {"load-pass-plugin", "a plugin"},
        {"source", "the source"},
    });

void Inputs::add(StringRef source, const CommandLine &command) {
  addFile(source, "the input");
  for (auto [flag, role] : kFileFlags)
    for (StringRef path : command.getFlagValues(flag))
      addFile(path, role);
  for (StringRef argument : command.getFlagValues("arg"))
    if (StringRef value = argument.split('=').second; isArrayFile(value))
      addFile(value, "the file of an --arg");
  for (StringRef machine : command.getFlagValues("machine"))
    addMachine(machine);
  for (StringRef machine : command.getPassValues("machine"))
    addMachine(machine);
  for (StringRef path : command.getResponseFiles())
    addFile(path, "a file of options");
}

void Inputs::addFile(StringRef path, StringLiteral role) {
  fs::file_status status;
  std::error_code code =
      path == "-" ? fs::status(STDIN_FILENO, status) : fs::status(path, status);
  // A terminal or the null device can safely be both input and output.
  if (!code && status.type() != fs::file_type::character_file)
    roles.try_emplace(status.getUniqueID(), role);
}

void Inputs::addMachine(StringRef nameOrPath) {
  if (llvm::errorToBool(Preset::find(nameOrPath).takeError()))
    addFile(nameOrPath, "the machine file");
}

void Inputs::addData(ArrayRef<std::string> paths) {
  for (StringRef path : paths)
    addFile(path, "the data of the model");
}

std::optional<StringRef> Inputs::findRole(StringRef path) const {
  fs::UniqueID id;
  auto found = fs::getUniqueID(path, id) ? roles.end() : roles.find(id);
  return found == roles.end() ? std::nullopt : std::optional(found->second);
}

bool isArrayFile(StringRef value) {
  return value.ends_with_insensitive(".npy");
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readSource(StringRef path) {
  auto refuse = [&](const Twine &reason) {
    return llvm::createStringError("cannot read '" + path + "': " + reason);
  };
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return refuse(file.getError().message());
  StringRef bytes = (*file)->getBuffer();
  StringRef name = (*file)->getBufferIdentifier();
  // Locations in bytecode refer to the original text, which may also have been
  // standard input. Rename the buffer, or a diagnostic would quote its bytes.
  if (isBytecode(**file))
    return llvm::MemoryBuffer::getMemBufferCopy(
        bytes, path == "-" ? "<bytecode>" : name);
  if (isBinary(bytes) && path.ends_with_insensitive(".onnx"))
    return refuse("expected MLIR; make that of a model with grid-translate "
                  "--import-onnx");
  if (isBinary(bytes))
    return refuse("expected a program as UTF-8 text or MLIR bytecode, but this "
                  "is another kind of binary file");
  return llvm::MemoryBuffer::getMemBufferCopy(decodeText(bytes), name);
}

} // namespace mlir::grid
