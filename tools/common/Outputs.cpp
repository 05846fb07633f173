//===- Outputs.cpp - Files that appear whole or not at all ----------------===//

#include "Outputs.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Signals.h"

#include <filesystem>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace mlir::grid {

static llvm::Error cannotWrite(StringRef path, const Twine &reason) {
  return llvm::createStringError("cannot write '" + path + "': " + reason);
}

static llvm::Error check(StringRef path, std::error_code code) {
  return code ? cannotWrite(path, code.message()) : llvm::Error::success();
}

static bool isStandardOutput(StringRef path) {
  return fs::is_regular_file(path) && fs::equivalent(path, "/dev/stdout");
}

std::error_code Outputs::File::close() {
  if (!stream)
    return {};
  stream->close();
  std::error_code code = stream->error();
  stream->clear_error();
  stream.reset();
  return code;
}

Outputs::~Outputs() {
  // A failure here has no remedy, and the run's own error matters more.
  for (auto &[path, file] : files)
    std::ignore = file.close();
  discard();
}

void Outputs::discard() const {
  for (const auto &[path, file] : files)
    if (!file.temporary.empty())
      unlink(file.temporary.c_str());
  for (const std::string &directory : directories)
    rmdir(directory.c_str());
}

llvm::Error Outputs::addDirectory(StringRef path) {
  InterruptGuard guard;
  SmallVector<StringRef> missing;
  for (StringRef part = path; !part.empty() && !fs::exists(part);
       part = llvm::sys::path::parent_path(part))
    missing.push_back(part);
  for (StringRef part : llvm::reverse(missing)) {
    if (fs::exists(part))
      continue;
    if (std::error_code code =
            fs::create_directory(part, /*IgnoreExisting=*/false, fs::all_all))
      return check(path, code);
    directories.insert(directories.begin(), part.str());
  }
  if (!fs::is_directory(path))
    return cannotWrite(path, "expected a directory, but it is a file");
  return check(path, fs::access(path, fs::AccessMode::Write));
}

/// Whether `path` is a device or a pipe, or where standard output goes.
static bool isStream(StringRef path) {
  return (fs::exists(path) && !fs::is_regular_file(path)) ||
         isStandardOutput(path);
}

/// `path` without symbolic links, even one to a file that is yet to be made.
static std::filesystem::path resolve(StringRef path, std::error_code &code) {
  std::filesystem::path target = std::filesystem::absolute(path.str(), code);
  while (!code) {
    // This fails for a loop of links.
    target = std::filesystem::weakly_canonical(target, code);
    if (code || !fs::is_symlink_file(target.native()))
      break;
    target = target.parent_path() / std::filesystem::read_symlink(target, code);
  }
  return target;
}

llvm::Expected<std::string> Outputs::claim(StringRef path) {
  if (std::optional<StringRef> role = inputs.findRole(path))
    return cannotWrite(path, "it is " + *role + "; choose another path");
  if (isStream(path))
    return path.str();
  std::error_code code;
  std::filesystem::path target = resolve(path, code);
  if (code)
    return check(path, code);
  if (!claimed.insert(target.native()).second)
    return cannotWrite(path, "another output goes to the same file");
  return target;
}

llvm::Error Outputs::reserve(StringRef path) { return claim(path).takeError(); }

llvm::Error Outputs::reserveMatching(StringRef directory, StringRef pattern) {
  llvm::Regex names(pattern);
  // Only existing files can be overwritten, so errors in listing are ignored.
  std::error_code code;
  for (fs::recursive_directory_iterator entry(directory, code), end;
       !code && entry != end; entry.increment(code)) {
    if (entry.level() == 0 &&
        !names.match(llvm::sys::path::filename(entry->path())))
      entry.no_push();
    else if (llvm::Error error = reserve(entry->path()))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error Outputs::addFile(StringRef path) {
  InterruptGuard guard;
  if (fs::is_directory(path))
    return cannotWrite(path, "expected a file, but it is a directory");
  std::string target;
  if (llvm::Error error = claim(path).moveInto(target))
    return error;
  std::error_code code = fs::access(path, fs::AccessMode::Write);
  if (code && fs::exists(path))
    return check(path, code);
  if (isStream(path)) {
    files[path.str()] = {target, ""};
    return llvm::Error::success();
  }

  // createUniquePath replaces every %, so the directory must not be in its
  // pattern.
  SmallString<16> name;
  fs::createUniquePath(".gridloom-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  std::string temporary =
      std::filesystem::path(target).parent_path() / name.c_str();
  llvm::raw_fd_ostream created(temporary, code, fs::CD_CreateNew);
  if (code)
    return check(path, code);
  // For a crash or a broken pipe, which LLVM handles.
  llvm::sys::RemoveFileOnSignal(temporary);
  files[path.str()] = {target, temporary};
  // A private file stays private. Some file systems have no permissions to set.
  if (llvm::ErrorOr<fs::perms> earlier = fs::getPermissions(target))
    std::ignore = fs::setPermissions(temporary, *earlier & fs::all_all);
  return llvm::Error::success();
}

llvm::Error Outputs::addFiles(ArrayRef<StringRef> paths) {
  for (StringRef path : paths)
    if (!path.empty())
      if (llvm::Error error = addFile(path))
        return error;
  return llvm::Error::success();
}

llvm::Expected<raw_ostream &> Outputs::open(StringRef path) {
  File &file = files.at(path.str());
  std::error_code code;
  // Reopening standard output's file would truncate it, even under `>>`.
  auto stream =
      isStandardOutput(path)
          ? std::make_unique<llvm::raw_fd_ostream>(dup(STDOUT_FILENO),
                                                   /*shouldClose=*/true)
          : std::make_unique<llvm::raw_fd_ostream>(
                file.temporary.empty() ? file.target : file.temporary, code);
  if (code)
    return check(path, code);
  file.stream = std::move(stream);
  return *file.stream;
}

llvm::Error Outputs::write(StringRef path,
                           function_ref<void(raw_ostream &)> print) {
  llvm::Expected<raw_ostream &> os = open(path);
  if (!os)
    return os.takeError();
  print(*os);
  return check(path, files.at(path.str()).close());
}

llvm::Error Outputs::commit() {
  for (auto &[path, file] : files)
    if (std::error_code code = file.close())
      return check(path, code);
  InterruptGuard guard;
  for (auto &[path, file] : files)
    if (!file.temporary.empty())
      if (std::error_code code = fs::rename(file.temporary, file.target))
        return check(path, code);
  files.clear();
  directories.clear();
  return llvm::Error::success();
}

bool Outputs::mayUseTerminal() const {
  return llvm::any_of(llvm::make_second_range(files), [](const File &file) {
    return fs::get_file_type(file.target) == fs::file_type::character_file &&
           file.target != "/dev/null";
  });
}

} // namespace mlir::grid
