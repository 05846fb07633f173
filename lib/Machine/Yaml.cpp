//===- Yaml.cpp - A small YAML file as a tree -----------------------------===//

#include "Yaml.h"

#include "gridloom/Machine/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

namespace yaml = llvm::yaml;

namespace mlir::grid {

using Kind = YamlNode::Kind;

char MachineFileError::ID;

void MachineFileError::log(raw_ostream &os) const {
  os << diagnostic.getFilename() << ':' << diagnostic.getLineNo() << ':'
     << diagnostic.getColumnNo() + 1 << ": " << diagnostic.getMessage();
}

std::string normalizeKey(StringRef key) {
  std::string normal = key.lower();
  llvm::replace(normal, '_', '-');
  return normal;
}

std::string quote(StringRef text) {
  constexpr size_t kMaxShown = 40;
  return "'" + yaml::escape(text.take_front(kMaxShown), false) +
         (text.size() > kMaxShown ? "...'" : "'");
}

std::string suggest(StringRef found, ArrayRef<StringRef> choices) {
  auto getDistance = [&](StringRef choice) {
    return found.edit_distance_insensitive(choice);
  };
  StringRef nearest =
      *llvm::min_element(choices, [&](StringRef a, StringRef b) {
        return getDistance(a) < getDistance(b);
      });
  // Two letters that changed places are two edits.
  if (getDistance(nearest) > 2 || getDistance(nearest) >= found.size())
    return "; ";
  return " (did you mean " + quote(nearest) + "?); ";
}

const YamlNode *YamlNode::find(StringRef name) const {
  for (const YamlNode &child : children)
    if (child.key == name)
      return &child;
  return nullptr;
}

std::string YamlNode::describe() const {
  if (kind == Kind::Nothing)
    return "nothing";
  if (kind == Kind::Text)
    return quote(text);
  return kind == Kind::List ? "a list" : "keys with values";
}

YamlFile::YamlFile(llvm::MemoryBufferRef file) {
  StringRef bytes = file.getBuffer();
  if (bytes.size() > MachineFile::kMaxBytes) {
    firstError.emplace(sources, SMLoc(), file.getBufferIdentifier(), 1, 0,
                       llvm::SourceMgr::DK_Error,
                       ("a machine file has at most " +
                        Twine(MachineFile::kMaxBytes) +
                        " bytes, but this has more; is it the right file?")
                           .str(),
                       "", ArrayRef<std::pair<unsigned, unsigned>>());
    return;
  }
  text = addSource(decodeText(bytes), file.getBufferIdentifier());
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic &diagnostic, void *self) {
        static_cast<YamlFile *>(self)->refuse(
            diagnostic.getLoc(),
            "this is not YAML (" + diagnostic.getMessage().rtrim(".!") +
                "); write 'key: value' on each line, indent with spaces, and "
                "save as UTF-8");
      },
      this);
  root = parse(text);
}

StringRef YamlFile::addSource(StringRef source, StringRef name) {
  unsigned number = sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(source, name), SMLoc());
  return sources.getMemoryBuffer(number)->getBuffer();
}

// The stream adds `part` as a source again, but the first that holds a location
// is the one that names it.
YamlNode YamlFile::parse(StringRef part) {
  yaml::Stream stream(part, sources);
  YamlNode whole{.location = SMLoc::getFromPointer(part.begin())};
  for (yaml::Document &document : stream) {
    YamlNode node = convert(document.getRoot(), 0);
    if (node.kind != Kind::Nothing && whole.kind != Kind::Nothing)
      refuse(node.location, "expected one machine, but a second document "
                            "starts here; give each a file of its own");
    // The stream would skip the rest, by a recursion without a limit.
    if (hasFailed())
      break;
    if (node.kind != Kind::Nothing)
      whole = std::move(node);
  }
  return whole;
}

void YamlFile::addEntry(YamlNode &map, const YamlNode &key, YamlNode value) {
  if (key.kind != Kind::Text)
    return refuse(key.location, "expected a key, but found " + key.describe());
  value.key = normalizeKey(key.text);
  value.keyLocation = key.location;
  // A list, a map or an empty value would otherwise be located on a later line
  // than its key.
  if (value.kind != Kind::Text)
    value.location = key.location;
  if (const YamlNode *earlier = map.find(value.key))
    refuse(key.location,
           quote(key.text) + " was already given on line " +
               Twine(sources.FindLineNumber(earlier->keyLocation)) +
               "; keep one of the two");
  if (map.children.empty())
    map.location = key.location;
  map.children.push_back(std::move(value));
}

YamlNode YamlFile::convert(yaml::Node *node, unsigned depth) {
  constexpr unsigned kMaxDepth = 8;
  if (!node || hasFailed())
    return {};
  YamlNode result{.location = node->getSourceRange().Start};
  if (depth > kMaxDepth) {
    refuse(result.location, "this is nested more than " + Twine(kMaxDepth) +
                                " deep, and no key takes such a value");
  } else if (auto *alias = dyn_cast<yaml::AliasNode>(node)) {
    refuse(SMLoc::getFromPointer(alias->getName().data() - 1),
           "a machine file has no aliases; write the value out");
  } else if (StringRef tag = node->getRawTag(); !tag.empty()) {
    refuse(SMLoc::getFromPointer(tag.begin()),
           "a machine file has no tags; remove " + quote(tag));
  } else if (auto *scalar = dyn_cast<yaml::ScalarNode>(node)) {
    SmallString<32> storage;
    result.kind = Kind::Text;
    result.text = scalar->getValue(storage).trim();
  } else if (auto *block = dyn_cast<yaml::BlockScalarNode>(node)) {
    result.kind = Kind::Text;
    result.text = block->getValue().trim();
  } else if (auto *list = dyn_cast<yaml::SequenceNode>(node)) {
    result.kind = Kind::List;
    for (yaml::Node &item : *list) {
      result.children.push_back(convert(&item, depth + 1));
      if (hasFailed())
        break;
    }
  } else if (auto *map = dyn_cast<yaml::MappingNode>(node)) {
    result.kind = Kind::Map;
    for (yaml::KeyValueNode &entry : *map) {
      YamlNode key = convert(entry.getKey(), depth + 1);
      if (!hasFailed())
        addEntry(result, key, convert(entry.getValue(), depth + 1));
      if (hasFailed())
        break;
    }
  }
  return result;
}

void YamlFile::refuse(SMLoc location, const Twine &message) {
  if (firstError)
    return;
  // The parser gives some of its own tokens no location.
  if (sources.FindBufferContainingLoc(location) == 0)
    location = SMLoc::getFromPointer(text.begin());
  firstError = sources.GetMessage(location, llvm::SourceMgr::DK_Error, message);
}

llvm::Error YamlFile::getError() const {
  if (firstError)
    return llvm::make_error<MachineFileError>(*firstError);
  return llvm::Error::success();
}

} // namespace mlir::grid
