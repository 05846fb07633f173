//===- MachineFile.cpp - The keys of a machine file -----------------------===//
//
// Users keep these files, so a key or a spelling that is accepted here must
// stay accepted.
//
//===----------------------------------------------------------------------===//

#include "Quantities.h"
#include "Reader.h"
#include "Settings.h"
#include "gridloom/Machine/Validate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <cmath>

namespace mlir::grid {

static constexpr auto kKeys = std::to_array<StringRef>({"version",
                                                        "name",
                                                        "summary",
                                                        "model",
                                                        "grid",
                                                        "links",
                                                        "word-size",
                                                        "packed",
                                                        "clock",
                                                        "energy-unit",
                                                        "memory",
                                                        "lanes",
                                                        "multiply-accumulate",
                                                        "free-widening",
                                                        "overlap",
                                                        "fills",
                                                        "prices",
                                                        "memories",
                                                        "stores",
                                                        "tiers",
                                                        "networks"});

namespace {
class MachineReader : Reader {
public:
  explicit MachineReader(llvm::MemoryBufferRef file)
      : Reader(file), stem(llvm::sys::path::stem(file.getBufferIdentifier())) {}

  llvm::Expected<MachineFile> run(ArrayRef<std::string> settings);

private:
  template <typename Parse>
  auto withScales(Parse parse) {
    return std::bind_front(parse, &scales);
  }

  void readVersion(const YamlNode &root);
  void readScales(const YamlNode &root);
  void readProcessors(const YamlNode &root);
  void readPrices(const YamlNode *node);
  void readPrice(const YamlNode *node, AccessPrice &price);
  void scalePrice(const YamlNode &memory, std::optional<Capacity> capacity,
                  AccessPrice &price);
  void readHolds(const YamlNode *node, Holds &holds);
  void readEdges(const YamlNode &node, SmallVectorImpl<Edge> &edges);
  llvm::Expected<Geometry> parseServedRectangle(StringRef text) const;
  LocalMemory readMemory(const YamlNode &node);
  Store readStore(const YamlNode &node);
  Tier readTier(const YamlNode &node);
  Network readNetwork(const YamlNode &node);
  SMLoc locate(StringRef path) const;

  StringRef stem;
  Scales scales;
  Description machine;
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

/// The version goes first, since a later one may have other keys.
void MachineReader::readVersion(const YamlNode &root) {
  const YamlNode *node = root.find("version");
  int64_t version = 1;
  read(node, version, parseCount);
  if (version != 1)
    yaml.refuse(node->location,
                "this file has format version " + Twine(version) +
                    ", but this release reads version 1; write 'version: 1', "
                    "or use a newer Gridloom");
}

void MachineReader::readScales(const YamlNode &root) {
  read(root.find("word-size"), scales.wordBits, parseBits);
  read(root.find("clock"), scales.clock, parseFrequency);
  read(root.find("energy-unit"), scales.energyUnit, parseJoules);
  // Other values are about to be divided by these.
  for (auto [key, value] : {std::pair("clock", &scales.clock),
                            std::pair("energy-unit", &scales.energyUnit)}) {
    if (*value == 0) {
      yaml.refuse(root.find(key)->location, "expected a value above 0");
      value->reset();
    }
  }
  readSwitch(root.find("packed"), scales.isPacked);
  if (!scales.isPacked)
    return;
  if (scales.wordBits && *scales.wordBits % CHAR_BIT == 0)
    machine.wordBytes = *scales.wordBits / CHAR_BIT;
  else
    yaml.refuse(root.find("packed")->location,
                "packing needs words of whole bytes; give a line such as "
                "'word-size: 16 bits'");
}

void MachineReader::readProcessors(const YamlNode &root) {
  read(root.find("grid"), machine.grid, Geometry::parse);
  const YamlNode *links = root.find("links");
  if (links && StringRef(links->text).equals_insensitive("neighbors"))
    machine.isSystolic = true;
  else
    readChoice(links, machine.isSystolic, {"any", "neighbours"});
  read(root.find("memory"), machine.memory, Capacity::parse);
  read(root.find("lanes"), machine.lanes, parseCount);
  for (auto [key, field] : kSwitches)
    readSwitch(root.find(key), machine.*field);
}

void MachineReader::readPrice(const YamlNode *node, AccessPrice &price) {
  if (node && node->kind == Kind::Map) {
    expectKeys(node, "a memory's price", {"read", "write"}, 2);
    read(node->find("read"), price.read, withScales(&Scales::parsePrice));
    read(node->find("write"), price.write, withScales(&Scales::parsePrice));
    return;
  }
  read(node, price.read, withScales(&Scales::parsePrice));
  price.write = price.read;
}

void MachineReader::readPrices(const YamlNode *node) {
  if (!node || node->kind == Kind::Nothing ||
      !expectKeys(node, "the prices", {"hop", "operation", "local"}, 0))
    return;
  Prices &prices = machine.prices;
  read(node->find("hop"), prices.hop, withScales(&Scales::parsePrice));
  read(node->find("operation"), prices.operation,
       withScales(&Scales::parsePrice));
  readPrice(node->find("local"), prices.local);
}

/// A price goes as the square root of the capacity, as the wires' length does.
void MachineReader::scalePrice(const YamlNode &memory,
                               std::optional<Capacity> capacity,
                               AccessPrice &price) {
  const YamlNode *node = memory.find("priced-at");
  std::optional<Capacity> reference;
  read(node, reference, Capacity::parse);
  if (!reference || reference == capacity)
    return;
  if (!capacity || (capacity->unit != reference->unit && !scales.wordBits))
    return yaml.refuse(node->location,
                       "a price can only follow a capacity in the same unit; "
                       "give one, or remove 'priced-at'");

  auto measure = [&](Capacity size) {
    int64_t bits = size.isInBytes() ? CHAR_BIT : scales.wordBits.value_or(1);
    return static_cast<double>(size.amount) * static_cast<double>(bits);
  };
  for (Decimal *each : {&price.read, &price.write}) {
    if (*each == 0)
      continue;
    double exact =
        each->toDouble() * std::sqrt(measure(*capacity) / measure(*reference));
    // The scaling law is accurate to no more than three digits.
    double last = std::pow(10, std::floor(std::log10(exact)) - 2);
    *each = Decimal::round(std::round(exact / last) * last);
  }
}

void MachineReader::readHolds(const YamlNode *node, Holds &holds) {
  if (!node)
    return;
  holds = {.inputs = false, .outputs = false};
  for (const YamlNode &item : getOneOrMore(*node)) {
    std::string word = StringRef(item.text).lower();
    holds.inputs |= word == "all" || word == "inputs";
    holds.outputs |= word == "all" || word == "outputs";
    if (llvm::is_contained({"all", "inputs", "outputs"}, word))
      continue;
    if (node->kind != Kind::List || item.kind != Kind::Text)
      return yaml.refuse(item.location,
                         "expected all, inputs, outputs or a list of arrays "
                         "such as [In, Out], but found " +
                             item.describe());
    holds.arrays.emplace_back(StringRef(item.text).ltrim('%'));
  }
}

void MachineReader::readEdges(const YamlNode &node,
                              SmallVectorImpl<Edge> &edges) {
  edges.clear();
  for (const YamlNode &edge : getOneOrMore(node))
    readChoice(&edge, edges.emplace_back(), {"west", "north", "east", "south"});
}

llvm::Expected<Geometry>
MachineReader::parseServedRectangle(StringRef text) const {
  SmallVector<std::pair<StringRef, Geometry>> choices = {
      {"grid", Store::kWholeGrid},
      {"row", Store::kRow},
      {"column", Store::kColumn},
      {"processor", {1, 1}}};
  for (const Tier &tier : machine.tiers)
    choices.emplace_back(tier.name, tier.size);
  for (auto [name, served] : llvm::reverse(choices))
    if (text.equals_insensitive(name))
      return served;
  if (std::optional<Geometry> size =
          llvm::expectedToOptional(Geometry::parse(text)))
    return *size;
  return llvm::createStringError(
      "expected " + llvm::join(llvm::make_first_range(choices), ", ") +
      " or a rectangle such as 4x4, but found " + quote(text));
}

LocalMemory MachineReader::readMemory(const YamlNode &node) {
  LocalMemory memory;
  if (!expectKeys(&node, "a processor's memory",
                  {"name", "capacity", "holds", "price", "priced-at"}, 3))
    return memory;
  read(node.find("name"), memory.name, parseName);
  read(node.find("capacity"), memory.capacity, Capacity::parse);
  readHolds(node.find("holds"), memory.holds);
  readPrice(node.find("price"), memory.price);
  if (!yaml.hasFailed())
    scalePrice(node, memory.capacity, memory.price);
  return memory;
}

static const YamlNode *findEdges(const YamlNode &store) {
  const YamlNode *edges = store.find("edges");
  return edges ? edges : store.find("edge");
}

Store MachineReader::readStore(const YamlNode &node) {
  Store store;
  if (!expectKeys(&node, "a store",
                  {"name", "capacity", "price", "priced-at", "bandwidth",
                   "edge", "edges", "holds", "per"},
                  1))
    return store;
  read(node.find("name"), store.name, parseName);
  readLimit(node.find("capacity"), store.capacity, Capacity::parse);
  readPrice(node.find("price"), store.price);
  scalePrice(node, store.capacity, store.price);
  readLimit(node.find("bandwidth"), store.bandwidth,
            withScales(&Scales::parseBandwidth));
  if (const YamlNode *edges = findEdges(node)) {
    if (node.find("edge") && node.find("edges"))
      yaml.refuse(edges->keyLocation,
                  "'edge' and 'edges' are the same key; keep one of the two");
    readEdges(*edges, store.edges);
  }
  readHolds(node.find("holds"), store.holds);
  read(node.find("per"), store.per,
       [&](StringRef text) { return parseServedRectangle(text); });
  return store;
}

Tier MachineReader::readTier(const YamlNode &node) {
  Tier tier;
  if (!expectKeys(&node, "a tier", {"name", "size", "price", "latency"}, 2))
    return tier;
  read(node.find("name"), tier.name, parseName);
  read(node.find("size"), tier.size, Geometry::parse);
  read(node.find("price"), tier.price, withScales(&Scales::parsePrice));
  read(node.find("latency"), tier.latency, withScales(&Scales::parseLatency));
  return tier;
}

Network MachineReader::readNetwork(const YamlNode &node) {
  Network network;
  if (!expectKeys(&node, "a network",
                  {"name", "topology", "routing", "link-bandwidth",
                   "port-bandwidth", "hop-latency", "message-latency"},
                  1))
    return network;
  read(node.find("name"), network.name, parseName);
  readChoice(node.find("topology"), network.isTorus, {"mesh", "torus"});
  const YamlNode *routing = node.find("routing");
  bool goesDownFirst = false;
  if (routing && routing->kind == Kind::List)
    readEdges(*routing, network.routing);
  else
    readChoice(routing, goesDownFirst, {"xy", "yx"});
  if (goesDownFirst)
    std::ranges::rotate(network.routing, network.routing.begin() + 2);

  readLimit(node.find("link-bandwidth"), network.linkBandwidth,
            withScales(&Scales::parseBandwidth));
  network.portBandwidth = network.linkBandwidth.value_or(1);
  read(node.find("port-bandwidth"), network.portBandwidth,
       withScales(&Scales::parseBandwidth));
  read(node.find("hop-latency"), network.hopLatency,
       withScales(&Scales::parseLatency));
  read(node.find("message-latency"), network.messageLatency,
       withScales(&Scales::parseLatency));
  return network;
}

/// The location of the value at `path`, or of its nearest ancestor if it is
/// missing.
SMLoc MachineReader::locate(StringRef path) const {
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

llvm::Expected<MachineFile> MachineReader::run(ArrayRef<std::string> settings) {
  for (StringRef setting : settings)
    applySetting(yaml, setting);
  const YamlNode &root = yaml.getRoot();
  readVersion(root);
  if (!expectKeys(&root, "a machine", kKeys, 1))
    return yaml.getError();

  MachineFile file{.hasGrid = root.find("grid") != nullptr};
  machine.name = llvm::expectedToOptional(parseName(stem)).value_or("unnamed");
  read(root.find("name"), machine.name, parseName);
  read(root.find("summary"), file.summary, parseText);
  readChoice(root.find("model"), file.isSingleCore, {"grid", "single-core"});
  if (file.isSingleCore)
    expectKeys(&root, "a single core", {"version", "name", "summary", "model"},
               1);

  readScales(root);
  readProcessors(root);
  readPrices(root.find("prices"));
  for (const YamlNode &item : getItems(root.find("memories")))
    machine.memories.push_back(readMemory(item));
  for (const YamlNode &item : getItems(root.find("tiers")))
    machine.tiers.push_back(readTier(item));
  for (const YamlNode &item : getItems(root.find("stores")))
    machine.stores.push_back(readStore(item));
  for (const YamlNode &item : getItems(root.find("networks")))
    machine.networks.push_back(readNetwork(item));
  machine.clock = scales.clock;
  machine.energyUnit = scales.energyUnit;

  if (std::optional<Flaw> flaw = validate(machine))
    yaml.refuse(locate(flaw->key), flaw->message);
  if (yaml.hasFailed())
    return yaml.getError();
  file.machine = std::move(machine);
  return file;
}

bool MachineFile::isField(StringRef name) {
  return llvm::is_contained(kKeys, normalizeKey(name.split('.').first));
}

llvm::Expected<MachineFile> MachineFile::parse(llvm::MemoryBufferRef file,
                                               ArrayRef<std::string> settings) {
  return MachineReader(file).run(settings);
}

} // namespace mlir::grid
