//===- DataTest.h - What the tests of host data share -----------*- C++ -*-===//

#ifndef GRIDLOOM_TEST_UNIT_DATA_DATATEST_H
#define GRIDLOOM_TEST_UNIT_DATA_DATATEST_H

#include "gridloom/Data/HostArray.h"

#include "mlir/IR/Builders.h"
#include "llvm/Support/Error.h"

#include <gmock/gmock.h>
#include <span>

namespace mlir::grid {

class DataTest : public testing::Test {
protected:
  MLIRContext context{MLIRContext::Threading::DISABLED};
  Builder types{&context};
};

template <typename Word>
HostArray makeArray(Type type, ArrayRef<int64_t> shape,
                    const std::vector<Word> &words) {
  HostArray array(type, shape);
  EXPECT_EQ(array.bytes.size(), words.size() * sizeof(Word));
  llvm::copy(std::as_bytes(std::span(words)), array.bytes.begin());
  return array;
}

template <typename Word>
std::vector<Word> getWords(const HostArray &array) {
  std::vector<Word> words(array.bytes.size() / sizeof(Word));
  llvm::copy(array.bytes, std::as_writable_bytes(std::span(words)).begin());
  return words;
}

/// The message of a failure, or nothing.
template <typename Value>
std::string getError(llvm::Expected<Value> result) {
  return llvm::toString(result.takeError());
}

} // namespace mlir::grid

#endif // GRIDLOOM_TEST_UNIT_DATA_DATATEST_H
