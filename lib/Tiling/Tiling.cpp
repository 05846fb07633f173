//===- Tiling.cpp - A mapping as factors of loops -------------------------===//

#include "gridloom/Tiling/Tiling.h"

#include "Refuse.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace mlir::grid {

using Factor = Tiling::Factor;
using Place = Tiling::Place;
using Group = SmallVector<Factor>;

static bool isSpatial(const Factor &factor) { return factor.isSpatial(); }

static std::string getLoopName(ArrayRef<std::string> names, unsigned loop) {
  return loop < names.size() ? names[loop] : "d" + std::to_string(loop);
}

static std::optional<unsigned> findLoop(StringRef name,
                                        ArrayRef<std::string> names) {
  name.consume_front("%");
  if (const auto *found = llvm::find(names, name); found != names.end())
    return found - names.begin();
  unsigned loop = 0;
  if (!name.consume_front("d") || name.getAsInteger(10, loop))
    return std::nullopt;
  return loop;
}

/// Reads `i:8`, which is local until its group is known, or `i:8@row`.
static llvm::Expected<Factor> parseFactor(StringRef word,
                                          ArrayRef<std::string> names) {
  auto [name, rest] = word.split(':');
  std::optional<unsigned> loop = findLoop(name, names);
  Factor factor{loop.value_or(0), 0, Place::Local};
  if (!loop || rest.consumeInteger(10, factor.size) ||
      (!rest.empty() && !rest.starts_with("@")))
    return refuse("expected a loop and its factor, but found '{0}'; write "
                  "{1}:8 or {1}:8@row, where {1} is the outermost loop{2}",
                  word, getLoopName(names, 0),
                  names.size() > 1 ? " of " + llvm::join(names, ", ") : "");
  if (factor.size < 1)
    return refuse("expected a factor of at least 1, but found '{0}'; correct "
                  "it, or leave the loop out of this group",
                  word);
  if (rest == "@row")
    factor.place = Place::Row;
  else if (rest == "@col")
    factor.place = Place::Col;
  else if (!rest.empty())
    return refuse("expected an axis of the grid, but found '{0}'; write @row "
                  "or @col",
                  word);
  return factor;
}

static llvm::Expected<Group> parseGroup(StringRef text,
                                        ArrayRef<std::string> names) {
  SmallVector<StringRef> words;
  llvm::SplitString(text, words, " \t\r\n,");
  Group group;
  for (StringRef word : words)
    if (llvm::Error error =
            parseFactor(word, names).moveInto(group.emplace_back()))
      return error;
  if (llvm::any_of(group, isSpatial) && !llvm::all_of(group, isSpatial))
    return refuse("expected an axis on all loops of a group or on none, but "
                  "found '{0}'; add @row or @col, or a '|' between them",
                  text.trim());
  return group;
}

static llvm::Error checkLocal(ArrayRef<Group> groups,
                              ArrayRef<std::string> names) {
  if (groups.size() > 1)
    return refuse("expected one group after the space group, but found {0}; "
                  "merge them, or move some before it to make them time",
                  groups.size());
  DenseSet<uint64_t> seen;
  for (const Group &group : groups)
    for (const Factor &factor : group)
      if (!seen.insert(factor.loop).second)
        return refuse("expected each loop once in the local group, but found "
                      "{0} again; multiply its factors into one",
                      getLoopName(names, factor.loop));
  return llvm::Error::success();
}

llvm::Expected<Tiling> Tiling::parse(StringRef text,
                                     ArrayRef<std::string> names) {
  SmallVector<Group> groups;
  for (StringRef part : llvm::split(text, '|'))
    if (llvm::Error error =
            parseGroup(part, names).moveInto(groups.emplace_back()))
      return error;

  auto isSpace = [](const Group &group) {
    return llvm::any_of(group, isSpatial);
  };
  if (auto count = llvm::count_if(groups, isSpace); count != 1)
    return refuse("expected one group with @row or @col, but found {0}; write "
                  "TIME | SPACE | LOCAL, as in "
                  "'d2:8 | d0:8@row d1:8@col | d0:12 d1:12 d2:12'",
                  count);
  size_t space = llvm::find_if(groups, isSpace) - groups.begin();
  if (llvm::Error error =
          checkLocal(ArrayRef(groups).drop_front(space + 1), names))
    return error;

  Tiling tiling;
  tiling.numLevels = space;
  for (auto [index, group] : llvm::enumerate(groups))
    for (const Factor &factor : group)
      tiling.factors.push_back(
          index < space ? Factor{factor.loop, factor.size, Place::Time,
                                 static_cast<unsigned>(index)}
                        : factor);
  return tiling;
}

llvm::Expected<Shorthand> parseShorthand(StringRef text,
                                         ArrayRef<std::string> names) {
  if (text.find_first_of(":|@") != StringRef::npos)
    return Tiling::parse(text, names);
  StringRef subject = text.trim();
  subject.consume_front("%");
  if (!subject.consume_back_insensitive("-stationary"))
    return refuse("expected factors such as 'd0:8 | d0:16@row | d1:64', or a "
                  "dataflow, but found '{0}'; give each loop its factors, or "
                  "write weight-, input-, output-, row- or NAME-stationary",
                  text);
  using enum Dataflow::Role;
  return Dataflow{subject.str(), llvm::StringSwitch<Dataflow::Role>(subject)
                                     .CaseLower("row", Row)
                                     .CaseLower("weight", Weight)
                                     .CaseLower("input", Input)
                                     .CaseLower("output", Output)
                                     .Default(None)};
}

std::string Tiling::print(ArrayRef<std::string> names) const {
  SmallVector<SmallVector<std::string>, 0> groups(numLevels + 2);
  for (const Factor &factor : factors) {
    std::string word =
        getLoopName(names, factor.loop) + ":" + std::to_string(factor.size);
    if (factor.place == Place::Time)
      groups[factor.level].push_back(word);
    else if (factor.place == Place::Local)
      groups.back().push_back(word);
    else
      groups[numLevels].push_back(
          word + (factor.place == Place::Row ? "@row" : "@col"));
  }
  // Only an axis tells the space group from the others.
  if (groups[numLevels].empty())
    groups[numLevels].push_back(getLoopName(names, 0) + ":1@row");
  SmallVector<std::string> words;
  for (const auto &group : groups) {
    llvm::append_range(words, group);
    words.emplace_back("|");
  }
  words.pop_back_n(groups.back().empty() ? 2 : 1);
  return llvm::join(words, " ");
}

int64_t Tiling::getProduct(function_ref<bool(const Factor &)> counts) const {
  int64_t product = 1;
  for (const Factor &factor : llvm::make_filter_range(factors, counts))
    product = llvm::checkedMul(product, factor.size)
                  .value_or(std::numeric_limits<int64_t>::max());
  return product;
}

static llvm::Error checkAxis(const Tiling &tiling, Place axis,
                             int64_t available) {
  int64_t used = tiling.getProduct(
      [&](const Factor &factor) { return factor.place == axis; });
  if (used <= available)
    return llvm::Error::success();
  return refuse("the factors at @{0} multiply to {1}, but the grid has {2} "
                "{3}; move a factor to another group, or use a larger grid",
                axis == Place::Row ? "row" : "col", used, available,
                axis == Place::Row ? "rows" : "columns");
}

llvm::Error Tiling::checkFactors(ArrayRef<int64_t> extents, Geometry grid,
                                 ArrayRef<std::string> names) const {
  // A statement outside all loops still needs a space group.
  for (const Factor &factor : factors)
    if (factor.loop >= extents.size() && (factor.loop > 0 || factor.size > 1))
      return refuse("found d{0}, but the statement is in {1} loop{2}; number "
                    "them from d0, the outermost",
                    factor.loop, extents.size(),
                    extents.size() == 1 ? "" : "s");
  for (auto [loop, extent] : llvm::enumerate(extents))
    if (int64_t covered = getProduct(
            [&](const Factor &factor) { return factor.loop == loop; });
        covered < extent)
      return refuse("the factors of {0} multiply to {1}, but it takes {2} "
                    "values; raise or add one, so that they reach at least {2}",
                    getLoopName(names, loop), covered, extent);
  if (llvm::Error error = checkAxis(*this, Place::Row, grid.rows))
    return error;
  return checkAxis(*this, Place::Col, grid.cols);
}

} // namespace mlir::grid
