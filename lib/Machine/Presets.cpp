//===- Presets.cpp - Machines by name or by path --------------------------===//

#include "Yaml.h"

#include "gridloom/Machine/Spelling.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace mlir::grid {

SmallVector<Preset, 0> Preset::getAll() {
  SmallVector<Preset, 0> presets = {
#include "gridloom/Machine/Presets.inc"
  };
  for (Preset &preset : presets)
    preset.name = llvm::sys::path::stem(preset.name);
  return presets;
}

llvm::Expected<Preset> Preset::find(StringRef name) {
  SmallVector<StringRef> names;
  for (Preset preset : getAll()) {
    if (preset.name.equals_insensitive(name.trim()))
      return preset;
    names.push_back(preset.name);
  }
  return llvm::createStringError("unknown machine " + quote(name) +
                                 suggest(name, names) + "the presets are " +
                                 llvm::join(names, ", "));
}

llvm::Expected<MachineFile> Preset::read(ArrayRef<std::string> settings) const {
  llvm::Expected<MachineFile> file = MachineFile::parse({text, name}, settings);
  // The plain model has no name, so that its IR suits every release.
  if (file &&
      file->machine == Description{.name = name.str(),
                                   .isSystolic = file->machine.isSystolic})
    file->machine.name.clear();
  return file;
}

/// Reads at most `limit` bytes, since a pipe or a device need not end.
static llvm::Expected<std::string> readStart(StringRef path, size_t limit) {
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  llvm::scope_exit close([&] { std::ignore = fs::closeFile(*file); });
  std::string text(limit, '\0');
  size_t size = 0;
  while (size < limit) {
    llvm::Expected<size_t> count =
        fs::readNativeFile(*file, {text.data() + size, limit - size});
    if (!count)
      return count.takeError();
    if (*count == 0)
      break;
    size += *count;
  }
  return text.substr(0, size);
}

llvm::Expected<MachineFile> MachineFile::load(StringRef nameOrPath,
                                              ArrayRef<std::string> settings) {
  llvm::Expected<Preset> preset = Preset::find(nameOrPath);
  if (preset)
    return preset->read(settings);
  if (!isPath(nameOrPath) && !fs::exists(nameOrPath))
    return preset.takeError();
  llvm::consumeError(preset.takeError());
  // Reads one character past the limit, even in UTF-16, to detect a file that
  // is too long.
  llvm::Expected<std::string> text = readStart(nameOrPath, kMaxBytes + 2);
  if (!text)
    return llvm::createStringError("cannot read '" + nameOrPath +
                                   "': " + llvm::toString(text.takeError()));
  if (isBinary(*text))
    return llvm::createStringError(
        "cannot read '" + nameOrPath +
        "': expected a machine in YAML, but this is a binary file");
  return parse({*text, nameOrPath}, settings);
}

} // namespace mlir::grid
