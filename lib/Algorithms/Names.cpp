//===- Names.cpp - Algorithms as a user names them ------------------------===//

#include "gridloom/Algorithms/Names.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Machine/Wording.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

namespace {
struct CoreName {
  StringRef name;
  Algorithm counterpart;
  bool isSerial = false;
};
} // namespace

static constexpr std::array<CoreName, 9> kCoreNames = {
    {{"fold", Algorithm::Quadrant, true},
     {"tree", Algorithm::Quadrant},
     {"tree", Algorithm::BinaryTree},
     {"running", Algorithm::ZOrder, true},
     {"blelloch", Algorithm::ZOrder},
     {"blelloch", Algorithm::RowMajor},
     {"recursive", Algorithm::Cannon},
     {"strassen", Algorithm::S3mm},
     {"floyd-rivest", Algorithm::Sampling}}};

StringRef NamedAlgorithm::getCoreName() const {
  for (const CoreName &each : kCoreNames)
    if (each.counterpart == algorithm && each.isSerial == isSerial)
      return each.name;
  return stringifyAlgorithm(
      algorithm == Algorithm::BitonicZ ? Algorithm::Bitonic : algorithm);
}

SmallVector<Algorithm> getAllAlgorithms() {
  return llvm::map_to_vector(
      llvm::seq(getMaxEnumValForAlgorithm() + 1),
      [](unsigned each) { return *symbolizeAlgorithm(each); });
}

static std::string listCoreNames() {
  SetVector<StringRef> names;
  for (const CoreName &each : kCoreNames)
    names.insert(each.name);
  return listInWords(names, "and");
}

static llvm::Error parseOption(StringRef text, NamedAlgorithm &named) {
  StringRef expected = "no option";
  int64_t number = 1;
  bool isValid = false;
  StringRef rest = text;
  switch (named.algorithm) {
  case Algorithm::S3mm:
    expected = "batches=N, with N from 1 to 6,";
    isValid = rest.consume_front("batches=") &&
              !rest.getAsInteger(10, number) && number >= 1 && number <= 6;
    break;
  case Algorithm::Sampling:
    expected = "seed=N";
    isValid = rest.consume_front("seed=") && !rest.getAsInteger(10, number);
    break;
  case Algorithm::Pram:
    expected = "exclusive";
    isValid = rest == expected;
    break;
  default:
    break;
  }
  named.option = number;
  return isValid ? llvm::Error::success()
                 : llvm::createStringError("expected " + expected + " after '" +
                                           stringifyAlgorithm(named.algorithm) +
                                           "', but found '" + text + "'");
}

llvm::Expected<SmallVector<NamedAlgorithm, 0>>
NamedAlgorithm::parse(StringRef text) {
  std::string lower = text.lower();
  SmallVector<NamedAlgorithm, 0> list;
  for (StringRef item : llvm::split(lower, ',')) {
    auto [name, option] = item.split(':');
    std::optional<Algorithm> algorithm = symbolizeAlgorithm(name.trim());
    const CoreName *alias =
        std::ranges::find(kCoreNames, name.trim(), &CoreName::name);
    bool isForCore = alias != kCoreNames.end();
    if (isForCore)
      algorithm = alias->counterpart;
    if (!algorithm)
      return llvm::createStringError(
          "expected the algorithm " + listAlgorithms(getAllAlgorithms()) +
          ", but found '" + name + "'; a single core also has " +
          listCoreNames());
    for (const NamedAlgorithm &earlier : list)
      if (getProblem(earlier.algorithm) == getProblem(*algorithm))
        return llvm::createStringError(
            "expected one algorithm for " + describe(getProblem(*algorithm)) +
            ", but found " +
            (earlier.isForCore ? earlier.getCoreName()
                               : stringifyAlgorithm(earlier.algorithm)) +
            " and " + name.trim());
    list.push_back({*algorithm, {}, isForCore, isForCore && alias->isSerial});
    if (item.contains(':'))
      if (llvm::Error error = parseOption(option.trim(), list.back()))
        return error;
  }
  return list;
}

} // namespace mlir::grid
