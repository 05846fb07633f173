//===- MachineFile.cpp - The keys of a machine file -----------------------===//
//
// Users keep these files, so a key or a spelling that is read here stays.
//
//===----------------------------------------------------------------------===//

#include "Quantities.h"
#include "Yaml.h"

#include "gridloom/Machine/Validate.h"
#include "gridloom/Machine/Wording.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace mlir::grid {

using Kind = YamlNode::Kind;

namespace {
/// Each `read` leaves `value` alone if `node` is null or mistaken.
class Reader {
public:
  explicit Reader(llvm::MemoryBufferRef file)
      : yaml(file), stem(llvm::sys::path::stem(file.getBufferIdentifier())) {}

  llvm::Expected<MachineFile> run();

private:
  bool expect(const YamlNode *node, Kind kind, const Twine &wanted);
  bool expectKeys(const YamlNode *node, StringRef subject,
                  ArrayRef<StringRef> keys, size_t numRequired);
  template <typename Value, typename Parse>
  void read(const YamlNode *node, Value &value, Parse parse);
  template <typename Value>
  void readChoice(const YamlNode *node, Value &value,
                  ArrayRef<StringRef> choices);
  template <typename Value, typename Parse>
  void readLimit(const YamlNode *node, std::optional<Value> &value,
                 Parse parse);
  llvm::Expected<int64_t> parseBandwidth(StringRef text) const;
  ArrayRef<YamlNode> getItems(const YamlNode *node);
  void readVersion(const YamlNode &root);
  void readProcessors(const YamlNode &root, Description &machine);
  void readPrices(const YamlNode *node, Prices &prices);
  void readEdges(const YamlNode &node, Store &store);
  Store readStore(const YamlNode &node);
  Tier readTier(const YamlNode &node);
  SMLoc locate(StringRef path) const;

  YamlFile yaml;
  StringRef stem;
  std::optional<int64_t> wordBits;
};
} // namespace

static llvm::Expected<std::string> parseText(StringRef text) {
  return text.str();
}

static llvm::Expected<std::string> parseName(StringRef text) {
  if (std::optional<std::string> expected = findNameFlaw(text))
    return llvm::createStringError(*expected + ", but found " + quote(text));
  return text.str();
}

bool Reader::expect(const YamlNode *node, Kind kind, const Twine &wanted) {
  if (node && node->kind != kind)
    yaml.refuse(node->location,
                "expected " + wanted + ", but found " + node->describe());
  return node && node->kind == kind;
}

bool Reader::expectKeys(const YamlNode *node, StringRef subject,
                        ArrayRef<StringRef> keys, size_t numRequired) {
  if (!expect(node, Kind::Map,
              subject + " as lines such as '" + keys.front() + ": ...'"))
    return false;
  for (const YamlNode &entry : node->children)
    if (!llvm::is_contained(keys, entry.key))
      yaml.refuse(entry.keyLocation,
                  "unknown key " + quote(entry.key) + suggest(entry.key, keys) +
                      "a key of " + subject + " is " + listInWords(keys, "or"));
  for (StringRef key : keys.take_front(numRequired))
    if (!node->find(key))
      yaml.refuse(node->location,
                  subject + " needs the key '" + key + "'; add it");
  return true;
}

template <typename Value, typename Parse>
void Reader::read(const YamlNode *node, Value &value, Parse parse) {
  if (!node || !expect(node, Kind::Text, "one value for '" + node->key + "'"))
    return;
  if (llvm::Error error = parse(node->text).moveInto(value))
    yaml.refuse(node->location, llvm::toString(std::move(error)));
}

/// `choices` are in the order of the values.
template <typename Value>
void Reader::readChoice(const YamlNode *node, Value &value,
                        ArrayRef<StringRef> choices) {
  if (!expect(node, Kind::Text, listInWords(choices, "or")))
    return;
  const StringRef *found = llvm::find(choices, StringRef(node->text).lower());
  if (found == choices.end())
    return yaml.refuse(node->location, "expected " +
                                           listInWords(choices, "or") +
                                           ", but found " + node->describe());
  value = static_cast<Value>(found - choices.begin());
}

template <typename Value, typename Parse>
void Reader::readLimit(const YamlNode *node, std::optional<Value> &value,
                       Parse parse) {
  if (!node || !StringRef(node->text).equals_insensitive("unlimited"))
    read(node, value, parse);
}

llvm::Expected<int64_t> Reader::parseBandwidth(StringRef text) const {
  auto [size, divisor] = text.split('/');
  if (divisor.empty())
    return parseWords(text, wordBits);
  if (!divisor.trim().equals_insensitive("step"))
    return llvm::createStringError(
        "expected a size for each step, such as '16 bytes/step', but found " +
        quote(text));
  return parseWords(size.trim(), wordBits);
}

ArrayRef<YamlNode> Reader::getItems(const YamlNode *node) {
  if (!node || node->kind == Kind::Nothing ||
      !expect(node, Kind::List, "a list, with a dash before each entry"))
    return {};
  return node->children;
}

/// The version goes first, since a later one may have other keys.
void Reader::readVersion(const YamlNode &root) {
  const YamlNode *node = root.find("version");
  int64_t version = 1;
  read(node, version, parseCount);
  if (version != 1)
    yaml.refuse(node->location,
                "this file has format version " + Twine(version) +
                    ", but this release reads version 1; write 'version: 1', "
                    "or use a newer Gridloom");
}

void Reader::readProcessors(const YamlNode &root, Description &machine) {
  read(root.find("grid"), machine.grid, Geometry::parse);
  const YamlNode *links = root.find("links");
  if (links && StringRef(links->text).equals_insensitive("neighbors"))
    machine.isSystolic = true;
  else
    readChoice(links, machine.isSystolic, {"any", "neighbours"});
  read(root.find("word-size"), wordBits, parseBits);
  read(root.find("memory"), machine.memory, Capacity::parse);
  read(root.find("lanes"), machine.lanes, parseCount);
}

void Reader::readPrices(const YamlNode *node, Prices &prices) {
  if (!node || node->kind == Kind::Nothing ||
      !expectKeys(node, "the prices", {"hop", "operation", "local"}, 0))
    return;
  read(node->find("hop"), prices.hop, parseCount);
  read(node->find("operation"), prices.operation, parseCount);
  read(node->find("local"), prices.local, parseCount);
}

static const YamlNode *findEdges(const YamlNode &store) {
  const YamlNode *edges = store.find("edges");
  return edges ? edges : store.find("edge");
}

void Reader::readEdges(const YamlNode &node, Store &store) {
  const YamlNode *edges = findEdges(node);
  if (!edges)
    return;
  if (node.find("edge") && node.find("edges"))
    yaml.refuse(edges->keyLocation,
                "'edge' and 'edges' are the same key; keep one of the two");
  store.edges.clear();
  for (const YamlNode &edge :
       edges->kind == Kind::List ? ArrayRef(edges->children) : *edges)
    readChoice(&edge, store.edges.emplace_back(),
               {"west", "north", "east", "south"});
}

Store Reader::readStore(const YamlNode &node) {
  Store store;
  if (!expectKeys(
          &node, "a store",
          {"name", "capacity", "price", "bandwidth", "edge", "edges", "holds"},
          1))
    return store;
  read(node.find("name"), store.name, parseName);
  readLimit(node.find("capacity"), store.capacity, Capacity::parse);
  read(node.find("price"), store.price, parseCount);
  readLimit(node.find("bandwidth"), store.bandwidth,
            [&](StringRef text) { return parseBandwidth(text); });
  readEdges(node, store);
  readChoice(node.find("holds"), store.holds, {"all", "inputs", "outputs"});
  return store;
}

Tier Reader::readTier(const YamlNode &node) {
  Tier tier;
  if (!expectKeys(&node, "a tier", {"name", "size", "price", "latency"}, 2))
    return tier;
  read(node.find("name"), tier.name, parseName);
  read(node.find("size"), tier.size, Geometry::parse);
  read(node.find("price"), tier.price, parseCount);
  read(node.find("latency"), tier.latency, parseCount);
  return tier;
}

/// The value that the key of a flaw leads to, or else what would hold it.
SMLoc Reader::locate(StringRef path) const {
  const YamlNode *node = &yaml.getRoot();
  for (StringRef step : llvm::split(path, '.')) {
    size_t index = 0;
    if (!step.getAsInteger(10, index))
      node = &node->children[index];
    else if (auto *next = step == "edges" ? findEdges(*node) : node->find(step))
      node = next;
  }
  return node->location;
}

llvm::Expected<MachineFile> Reader::run() {
  const YamlNode &root = yaml.getRoot();
  readVersion(root);
  if (!expectKeys(&root, "a machine",
                  {"version", "name", "summary", "model", "grid", "links",
                   "word-size", "memory", "lanes", "prices", "stores", "tiers"},
                  1))
    return yaml.getError();

  MachineFile file{.hasGrid = root.find("grid") != nullptr};
  Description &machine = file.machine;
  machine.name = llvm::expectedToOptional(parseName(stem)).value_or("unnamed");
  read(root.find("name"), machine.name, parseName);
  read(root.find("summary"), file.summary, parseText);
  readChoice(root.find("model"), file.isSingleCore, {"grid", "single-core"});
  if (file.isSingleCore)
    expectKeys(&root, "a single core", {"version", "name", "summary", "model"},
               1);
  readProcessors(root, machine);
  readPrices(root.find("prices"), machine.prices);
  for (const YamlNode &item : getItems(root.find("stores")))
    machine.stores.push_back(readStore(item));
  for (const YamlNode &item : getItems(root.find("tiers")))
    machine.tiers.push_back(readTier(item));
  if (std::optional<Flaw> flaw = validate(machine))
    yaml.refuse(locate(flaw->key), flaw->message);
  if (yaml.hasFailed())
    return yaml.getError();
  return file;
}

llvm::Expected<MachineFile> MachineFile::parse(llvm::MemoryBufferRef file) {
  return Reader(file).run();
}

} // namespace mlir::grid
