//===- Reader.h - Typed values from the nodes of a file ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MACHINE_READER_H
#define GRIDLOOM_LIB_MACHINE_READER_H

#include "Yaml.h"
#include "gridloom/Machine/Wording.h"

namespace mlir::grid {

/// Each `read` leaves `value` alone if `node` is null or invalid.
class Reader {
protected:
  using Kind = YamlNode::Kind;

  explicit Reader(llvm::MemoryBufferRef file) : yaml(file) {}

  bool expect(const YamlNode *node, Kind kind, const Twine &wanted);
  /// The first `numRequired` of `keys` must be there.
  bool expectKeys(const YamlNode *node, StringRef subject,
                  ArrayRef<StringRef> keys, size_t numRequired);
  ArrayRef<YamlNode> getItems(const YamlNode *node);
  /// The items of a list, or else the node itself.
  static ArrayRef<YamlNode> getOneOrMore(const YamlNode &node) {
    return node.kind == Kind::List ? ArrayRef(node.children) : node;
  }

  template <typename Value, typename Parse>
  void read(const YamlNode *node, Value &value, Parse parse) {
    if (!node || !expect(node, Kind::Text, "one value for '" + node->key + "'"))
      return;
    if (llvm::Error error = parse(node->text).moveInto(value))
      yaml.refuse(node->location, llvm::toString(std::move(error)));
  }

  /// `choices` are in the order of the values.
  template <typename Value>
  void readChoice(const YamlNode *node, Value &value,
                  ArrayRef<StringRef> choices) {
    if (std::optional<size_t> index = findChoice(node, choices))
      value = static_cast<Value>(*index);
  }
  void readSwitch(const YamlNode *node, bool &value);

  template <typename Value, typename Parse>
  void readLimit(const YamlNode *node, std::optional<Value> &value,
                 Parse parse) {
    if (!node || !StringRef(node->text).equals_insensitive("unlimited"))
      read(node, value, parse);
  }

  YamlFile yaml;

private:
  std::optional<size_t> findChoice(const YamlNode *node,
                                   ArrayRef<StringRef> choices);
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MACHINE_READER_H
