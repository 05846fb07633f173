//===- Yaml.h - A small YAML file as a tree ---------------------*- C++ -*-===//
//
// LLVM's parser gives each node once, in the order of the file, and its mapping
// layer matches keys by case and suggests nothing for a mistyped one.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_MACHINE_YAML_H
#define GRIDLOOM_LIB_MACHINE_YAML_H

#include "gridloom/Machine/MachineFile.h"

#include <vector>

namespace llvm::yaml {
class Node;
} // namespace llvm::yaml

namespace mlir::grid {

struct YamlNode {
  enum class Kind : uint8_t { Nothing, Text, List, Map };

  /// The entry of a map that has `name` as its key, or null.
  const YamlNode *find(StringRef name) const;
  /// Such as `'text'` or `a list`, for a message.
  std::string describe() const;

  Kind kind = Kind::Nothing;
  SMLoc location;
  std::string text;
  std::vector<YamlNode> children;
  /// For an entry of a map, its key in lower case, with hyphens between words.
  std::string key;
  SMLoc keyLocation;
};

/// Keeps only the first error, so that a reader can go on without a test after
/// each step.
class YamlFile {
public:
  explicit YamlFile(llvm::MemoryBufferRef file);

  const YamlNode &getRoot() const { return root; }
  YamlNode &getRoot() { return root; }

  /// Returns a copy of `source`, in which errors can be located.
  StringRef addSource(StringRef source, StringRef name);
  /// `part` lies in the file's text, or in such a copy.
  YamlNode parse(StringRef part);
  void refuse(SMLoc location, const Twine &message);
  bool hasFailed() const { return firstError.has_value(); }
  llvm::Error getError() const;

private:
  YamlNode convert(llvm::yaml::Node *node, unsigned depth);
  void addEntry(YamlNode &map, const YamlNode &key, YamlNode value);

  StringRef text;
  llvm::SourceMgr sources;
  YamlNode root;
  std::optional<llvm::SMDiagnostic> firstError;
};

/// In lower case, with hyphens between its words.
std::string normalizeKey(StringRef key);

/// `text` in quotes, cut short and without control characters.
std::string quote(StringRef text);

/// What stands between an unknown word and the remedy: a semicolon, after "(did
/// you mean 'a'?)" if one of `choices` is near to `found`.
std::string suggest(StringRef found, ArrayRef<StringRef> choices);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MACHINE_YAML_H
