//===- Sweep.cpp - The points of a sweep ----------------------------------===//

#include "Sweep.h"

#include "Placeholders.h"
#include "gridloom/Machine/Capacity.h"
#include "gridloom/Machine/Figures.h"
#include "gridloom/Machine/MachineFile.h"
#include "gridloom/Machine/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <set>

namespace mlir::grid {

static std::optional<Capacity> getCapacity(StringRef value) {
  return llvm::expectedToOptional(Capacity::parse(value));
}

/// What follows the number of a value such as `200 MHz`.
static StringRef getUnit(StringRef value) {
  return value.ltrim("0123456789. ");
}

/// A positive number, the product of extents such as `4x8`, the bytes of a size
/// such as `2KB`, or the number before another unit.
static std::optional<double> getMagnitude(StringRef value) {
  if (std::optional<Capacity> size = getCapacity(value))
    return static_cast<double>(size->amount);
  double product = 1;
  if (std::optional<SmallVector<int64_t>> extents = parseExtents(value))
    for (int64_t extent : *extents)
      product *= static_cast<double>(extent);
  else if ((value.trim().getAsDouble(product) &&
            value.drop_back(getUnit(value).size())
                .trim()
                .getAsDouble(product)) ||
           product < 0)
    return std::nullopt;
  return std::isnormal(product) ? std::optional(product) : std::nullopt;
}

static bool canBeAxis(const Variable &variable) {
  std::set<std::optional<double>> magnitudes;
  // Only sizes in bytes have a common scale.
  std::set<std::string> units;
  for (StringRef value : variable.values) {
    magnitudes.insert(getMagnitude(value));
    double number = 0;
    if (std::optional<Capacity> size = getCapacity(value))
      units.insert(size->isInBytes() ? "bytes" : "");
    else if (parseExtents(value) || !value.getAsDouble(number))
      units.insert("");
    else
      units.insert(getUnit(value).lower());
  }
  return magnitudes.size() > 1 && units.size() == 1 &&
         !magnitudes.contains(std::nullopt);
}

/// The axis's variable changes fastest, so that each series is contiguous.
static std::vector<std::string> getCombination(const Sweep &sweep,
                                               size_t number) {
  std::vector<std::string> values(sweep.variables.size());
  auto takeDigit = [&](size_t index) {
    ArrayRef<std::string> choices = sweep.variables[index].values;
    values[index] = choices[number % choices.size()];
    number /= choices.size();
  };
  if (sweep.axis)
    takeDigit(*sweep.axis);
  for (size_t index : llvm::reverse(llvm::seq(values.size())))
    if (index != sweep.axis)
      takeDigit(index);
  return values;
}

static StringRef getFlagName(StringRef flag) {
  return flag.ltrim('-').split('=').first;
}

/// Whether a variable is a field of the machine that has no flag of its own.
static bool isField(StringRef name) {
  return name.contains('.') ||
         (MachineFile::isField(name) && name != "grid" && name != "memory");
}

static llvm::Error setArguments(const SweepOptions &options,
                                ArrayRef<Variable> variables,
                                SweepPoint &point) {
  llvm::StringSet<> used;
  auto lookup = [&](StringRef name) -> std::optional<StringRef> {
    for (auto [variable, value] : llvm::zip_equal(variables, point.values)) {
      if (variable.name == name) {
        used.insert(name);
        return value;
      }
    }
    return std::nullopt;
  };
  if (llvm::Error error =
          fillPlaceholders(options.input, lookup).moveInto(point.input))
    return error;
  for (StringRef flag : options.flags)
    if (llvm::Error error =
            fillPlaceholders(flag, lookup).moveInto(point.flags.emplace_back()))
      return error;
  for (auto [variable, value] : llvm::zip_equal(variables, point.values)) {
    const std::string &name = variable.name;
    if (!variable.isFlag && !used.contains(name))
      return llvm::createStringError("--for: no {" + Twine(name) +
                                     "} is in the file's name or in a flag; to "
                                     "set the flag --" +
                                     name + ", use --vary");
    if (!variable.isFlag)
      continue;
    // Only these add to their earlier occurrences.
    if (name != "arg" && name != "set" &&
        llvm::is_contained(llvm::map_range(point.flags, getFlagName), name))
      return llvm::createStringError("--" + name +
                                     " is both given and varied; drop one");
    // No value of --mapping asks for the search, say.
    if (value != "default")
      point.flags.push_back(llvm::formatv(
          "--{0}{1}={2}", isField(name) ? "set=" : "", name, value));
  }
  return llvm::Error::success();
}

/// Points that shared an output would overwrite one another, in any order.
static llvm::Error checkOutputsDiffer(ArrayRef<SweepPoint> points) {
  llvm::StringSet<> seen;
  for (const SweepPoint &point : points)
    for (StringRef flag : point.flags)
      if ((llvm::is_contained(kFileOutputFlags, getFlagName(flag)) ||
           getFlagName(flag) == kFolderOutputFlag) &&
          !seen.insert(flag).second)
        return llvm::createStringError(
            "several points would write to '" + flag +
            "'; put each variable into the path, as {name}");
  return llvm::Error::success();
}

llvm::Expected<Sweep> Sweep::plan(const SweepOptions &options) {
  constexpr size_t kMaxPoints = 1000;
  Sweep sweep{.input = options.input, .variables = options.variables};
  size_t size = 1;
  for (auto [index, variable] : llvm::enumerate(sweep.variables)) {
    size *= variable.values.size();
    if (size > kMaxPoints)
      return llvm::createStringError(
          "a sweep has at most " + Twine(kMaxPoints) +
          " points, but the values up to those of '" + variable.name +
          "' make " + Twine(size));
    if (!sweep.axis && canBeAxis(variable))
      sweep.axis = index;
  }
  for (size_t number : llvm::seq(size)) {
    SweepPoint point{.values = getCombination(sweep, number)};
    if (sweep.axis)
      point.x = getMagnitude(point.values[*sweep.axis]);
    if (llvm::Error error = setArguments(options, sweep.variables, point))
      return error;
    sweep.points.push_back(std::move(point));
  }
  if (llvm::Error error = checkOutputsDiffer(sweep.points))
    return error;
  return sweep;
}

SmallVector<ArrayRef<SweepPoint>> Sweep::getSeries() const {
  SmallVector<ArrayRef<SweepPoint>> series;
  for (ArrayRef<SweepPoint> rest = points; !rest.empty();
       rest = rest.drop_front(series.back().size())) {
    std::string label = getSeriesLabel(rest.front());
    series.push_back(rest.take_while([&](const SweepPoint &point) {
      return getSeriesLabel(point) == label;
    }));
  }
  return series;
}

static std::string joinValues(ArrayRef<Variable> variables,
                              const SweepPoint &point,
                              std::optional<size_t> skipped) {
  SmallVector<std::string> parts;
  for (auto [index, variable] : llvm::enumerate(variables))
    if (index != skipped)
      parts.push_back(variable.name + "=" + point.values[index]);
  return llvm::join(parts, ", ");
}

std::string Sweep::getLabel(const SweepPoint &point) const {
  return joinValues(variables, point, std::nullopt);
}

std::string Sweep::getSeriesLabel(const SweepPoint &point) const {
  return joinValues(variables, point, axis);
}

std::string Sweep::getAxisLabel() const {
  const Variable &variable = variables[axis.value_or(0)];
  auto extents = parseExtents(variable.values.front());
  if (!extents || extents->size() == 1)
    return variable.name;
  return variable.name == "grid" ? "processors" : "size(" + variable.name + ")";
}

SmallVector<StringRef> Sweep::getColumns() const {
  SmallVector<StringRef> columns = getFigureNames();
  auto optional =
      llvm::to_vector(llvm::make_first_range(Measures().getNamed()));
  llvm::append_range(optional, kTrafficNames);
  for (StringRef name : optional)
    if (llvm::any_of(points,
                     [&](const SweepPoint &point) {
                       return point.outcome.getFigure(name).has_value();
                     }) ||
        llvm::any_of(totals, [&](const Total &total) {
          return total.getFigure(name).has_value();
        }))
      columns.push_back(name);
  return columns;
}

size_t Sweep::count(Outcome::Status status) const {
  return llvm::count_if(points, [&](const SweepPoint &point) {
    return point.outcome.status == status;
  });
}

} // namespace mlir::grid
