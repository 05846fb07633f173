//===- Capacity.h - How much a memory holds ---------------------*- C++ -*-===//

#ifndef GRIDLOOM_MACHINE_CAPACITY_H
#define GRIDLOOM_MACHINE_CAPACITY_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace mlir::grid {

/// What some values take in a memory. With mixed types, neither number follows
/// from the other.
struct Footprint {
  static Footprint get(int64_t words, int64_t wordBytes) {
    return {words, words * wordBytes};
  }

  bool operator==(const Footprint &) const = default;
  Footprint &operator+=(Footprint other) {
    return *this = {words + other.words, bytes + other.bytes};
  }
  Footprint &operator-=(Footprint other) {
    return *this = {words - other.words, bytes - other.bytes};
  }
  /// Keeps the greater of each number, though they may peak at different times.
  void raiseTo(Footprint other) {
    *this = {std::max(words, other.words), std::max(bytes, other.bytes)};
  }

  int64_t words = 0;
  int64_t bytes = 0;
};

/// The size of a memory. One in words holds that many values of any type, and
/// one in bytes holds values by their size.
struct Capacity {
  enum class Unit : uint8_t { Words, Bytes };

  /// Reads a positive size such as `512`, `512 words` or `0.5 KB`.
  static llvm::Expected<Capacity> parse(StringRef text);

  bool operator==(const Capacity &) const = default;

  bool isInBytes() const { return unit == Unit::Bytes; }
  /// The size of `values` in this capacity's unit.
  int64_t measure(Footprint values) const {
    return isInBytes() ? values.bytes : values.words;
  }
  bool holds(Footprint values) const { return measure(values) <= amount; }
  /// The least capacity in the same unit that holds `values`.
  Capacity resizeFor(Footprint values) const { return {measure(values), unit}; }
  /// How many values it holds if each has `wordBytes`.
  int64_t countWords(int64_t wordBytes) const {
    return amount / measure(Footprint::get(1, wordBytes));
  }

  /// For people: `512 words`, or `1 byte`.
  std::string describe() const;
  /// The flag that gives a processor this much: `--memory=512`, or
  /// `--memory=2048B`.
  std::string getFlag() const;

  int64_t amount = 0;
  Unit unit = Unit::Words;
};

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_CAPACITY_H
