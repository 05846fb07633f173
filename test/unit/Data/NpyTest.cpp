//===- NpyTest.cpp - Reading and writing .npy files -----------------------===//

#include "gridloom/Data/Npy.h"

#include "DataTest.h"
#include "gridloom/Data/Random.h"

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

namespace mlir::grid {

using Npy = DataTest;

static std::string makeFile(const std::string &dictionary,
                            const std::string &data, char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(dictionary.size() % 256);
  length[1] = static_cast<char>(dictionary.size() / 256);
  return "\x93NUMPY"s + version + '\0' + length + dictionary + data;
}

static std::string describe(const std::string &type, const std::string &shape,
                            const std::string &fortranOrder = "False") {
  return "{'descr': '" + type + "', 'fortran_order': " + fortranOrder +
         ", 'shape': " + shape + ", }\n";
}

static std::string write(const HostArray &array) {
  std::string file;
  llvm::raw_string_ostream os(file);
  writeNpy(os, array);
  return file;
}

template <typename Word>
static std::vector<Word> read(const std::string &file, Type type) {
  llvm::Expected<HostArray> array = readNpy(file, type);
  if (array)
    return getWords<Word>(*array);
  ADD_FAILURE() << llvm::toString(array.takeError());
  return {};
}

TEST_F(Npy, WritesWhatNumpyDoes) {
  std::string dictionary = describe("<i2", "(2,)");
  dictionary.insert(dictionary.size() - 1, 118 - dictionary.size(), ' ');
  EXPECT_EQ(write(makeArray<int16_t>(types.getI16Type(), {2}, {258, -1})),
            makeFile(dictionary, "\2\1\xff\xff"));
}

TEST_F(Npy, EveryTypeAndRankComesBack) {
  for (Type type : std::initializer_list<Type>{
           types.getI1Type(), types.getI4Type(), types.getI8Type(),
           types.getI16Type(), types.getIntegerType(24), types.getI32Type(),
           types.getI64Type(), types.getIndexType(), types.getF16Type(),
           types.getBF16Type(), types.getF32Type(), types.getF64Type()})
    for (const SmallVector<int64_t> &shape :
         {SmallVector<int64_t>{}, {5}, {2, 0}, {2, 3, 4}}) {
      HostArray array = makeRandomArray(type, shape, 1);
      HostArray copy = llvm::cantFail(readNpy(write(array), type));
      EXPECT_EQ(copy.shape, array.shape);
      EXPECT_EQ(copy.bytes, array.bytes);
    }
}

TEST_F(Npy, ReadsEachVersionAndSpelling) {
  for (char version : {'\1', '\2', '\3'})
    for (const std::string &dictionary :
         {describe("|i1", "(2,)"), describe("u1", "( 2L , )"),
          R"({"shape":(2,),"fortran_order":True,"descr":"<i1"})"s})
      EXPECT_THAT(read<int8_t>(makeFile(dictionary, "\7\3", version),
                               types.getI8Type()),
                  ElementsAre(7, 3));
}

TEST_F(Npy, ReadsBigEndianFortranOrder) {
  // The word at [i, j, k] is 256 + 4 * i + 2 * j + k.
  std::string data;
  for (int word : {0, 4, 8, 2, 6, 10, 1, 5, 9, 3, 7, 11})
    data += {'\1', static_cast<char>(word)};
  EXPECT_THAT(
      read<int16_t>(makeFile(describe(">i2", "(3, 2, 2)", "True"), data),
                    types.getI16Type()),
      ElementsAre(256, 257, 258, 259, 260, 261, 262, 263, 264, 265, 266, 267));
}

TEST_F(Npy, RoundsFloat32ToTheNearestEvenBF16) {
  std::string file = write(makeArray<uint32_t>(
      types.getF32Type(), {5},
      {0x3f808000, 0x3f818000, 0x3f808001, 0x7f7fffff, 0x7f800001}));
  EXPECT_THAT(read<uint16_t>(file, types.getBF16Type()),
              ElementsAre(0x3f80, 0x3f82, 0x3f81, 0x7f80, testing::Gt(0x7f80)));
  EXPECT_THAT(
      read<float>(write(makeArray<uint16_t>(types.getBF16Type(), {}, {0xbfc0})),
                  types.getF32Type()),
      ElementsAre(-1.5));
}

TEST_F(Npy, NarrowIntegersKeepTheirValues) {
  EXPECT_THAT(read<uint8_t>(makeFile(describe("|b1", "(3,)"), "\0\1\2"s),
                            types.getI1Type()),
              ElementsAre(0, 1, 1));
  EXPECT_THAT(read<uint8_t>(makeFile(describe("|i1", "(2,)"), "\xf8\x0f"),
                            types.getI4Type()),
              ElementsAre(8, 15));
  EXPECT_THAT(
      read<int8_t>(write(makeArray<uint8_t>(types.getI4Type(), {2}, {8, 0x71})),
                   types.getI8Type()),
      ElementsAre(-8, 1));
  EXPECT_EQ(getError(readNpy(makeFile(describe("|i1", "(2,)"), "\1\xf7"),
                             types.getI4Type())),
            "expected whole numbers from -8 to 15 for i4, but the value at [1] "
            "is -9");
}

template <typename Word>
static std::string save(const std::string &type, std::vector<Word> words) {
  return makeFile(describe(type, "(" + std::to_string(words.size()) + ",)"),
                  std::string(reinterpret_cast<const char *>(words.data()),
                              words.size() * sizeof(Word)));
}

TEST_F(Npy, ConvertsValuesThatFitExactly) {
  EXPECT_THAT(
      read<int8_t>(save<int64_t>("<i8", {-128, 127}), types.getI8Type()),
      ElementsAre(-128, 127));
  EXPECT_THAT(read<int32_t>(save<int8_t>("|i1", {-1}), types.getI32Type()),
              ElementsAre(-1));
  EXPECT_THAT(read<int32_t>(save<uint8_t>("|u1", {255}), types.getI32Type()),
              ElementsAre(255));
  EXPECT_THAT(read<int64_t>(save<double>("<f8", {-0x1p63, -0.0, 7}),
                            types.getIndexType()),
              ElementsAre(INT64_MIN, 0, 7));
  EXPECT_THAT(read<uint8_t>(save<int64_t>("<i8", {0, 1}), types.getI1Type()),
              ElementsAre(0, 1));
  EXPECT_THAT(
      read<float>(save<int64_t>("<i8", {-3, 1 << 24}), types.getF32Type()),
      ElementsAre(-3, 0x1p24));
  EXPECT_THAT(
      read<double>(save<uint16_t>("<f2", {0xbe00, 1}), types.getF64Type()),
      ElementsAre(-1.5, 0x1p-24));
  std::string odd = save<double>("<f8", {-0.0, 1.5, INFINITY, NAN});
  EXPECT_THAT(read<uint32_t>(odd, types.getF32Type()),
              ElementsAre(0x80000000, 0x3fc00000, 0x7f800000, 0x7fc00000));
  EXPECT_THAT(read<uint16_t>(odd, types.getF16Type()),
              ElementsAre(0x8000, 0x3e00, 0x7c00, 0x7e00));
  EXPECT_THAT(read<uint16_t>(odd, types.getBF16Type()),
              ElementsAre(0x8000, 0x3fc0, 0x7f80, 0x7fc0));
}

TEST_F(Npy, NamesTheFirstValueThatDoesNotFit) {
  EXPECT_EQ(
      getError(readNpy(save<double>("<f8", {1, 0.1, 0.2}), types.getF32Type())),
      "expected numbers that f32 holds exactly, but the value at [1] is "
      "0.1; to round them, use astype('float32')");
  for (const auto &[file, type, message] :
       std::initializer_list<std::tuple<std::string, Type, std::string>>{
           {save<int64_t>("<i8", {128}), types.getI8Type(),
            "from -128 to 127 for i8, but the value at [0] is 128"},
           {save<uint16_t>("<u2", {256}), types.getI8Type(), "from 0 to 255"},
           {save<int8_t>("|i1", {-1}), types.getI1Type(), "from 0 to 1"},
           {save<double>("<f8", {2.5}), types.getI32Type(), "is 2.5"},
           {save<double>("<f8", {0x1p63}), types.getI64Type(),
            "is 9223372036854775808"},
           {save<double>("<f8", {NAN}), types.getI32Type(), "is nan"},
           {save<double>("<f8", {1e300}), types.getF32Type(), "is 1e+300"},
           {save<double>("<f8", {257}), types.getBF16Type(), "is 257"},
           {save<float>("<f4", {65536}), types.getF16Type(), "is 65536"},
           {save<uint64_t>("<u8", {UINT64_MAX}), types.getF64Type(),
            "is 18446744073709551615"},
           {save<double>("<c8", {0}), types.getF64Type(),
            "but found complex64"},
           {save<uint8_t>("<f1", {0}), types.getF64Type(), "but found float8"}})
    EXPECT_THAT(getError(readNpy(file, type)), HasSubstr(message));
}

TEST_F(Npy, ChecksALargeFileToItsEnd) {
  std::vector<int64_t> words(100'000);
  EXPECT_EQ(llvm::toString(checkNpyData(save("<i8", words), types.getI8Type())),
            "");
  words.back() = 300;
  EXPECT_THAT(
      llvm::toString(checkNpyData(save("<i8", words), types.getI8Type())),
      HasSubstr("the value at [99999] is 300"));
}

TEST_F(Npy, RefusesEveryTruncation) {
  std::string file = write(makeRandomArray(types.getF32Type(), {2, 3}, 0));
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_NE(getError(readNpy(file.substr(0, size), types.getF32Type())), "");
  EXPECT_THAT(
      getError(readNpy(file.substr(0, 130), types.getF32Type())),
      HasSubstr("expected 24 bytes of data after the header, but found 2"));
}

TEST_F(Npy, RefusesMalformedHeaders) {
  std::string deep = "(";
  for (int rank = 0; rank < 65; ++rank)
    deep += "1,";
  for (const auto &[file, message] :
       std::initializer_list<std::pair<std::string, std::string>>{
           {"PK\3\4", "does not start like one"},
           {makeFile(describe("<f8", "()"), "", 4), "but found 4.0"},
           {"\x93NUMPY\2\0\xff\xff\xff\xff{"s, "ends within its header"},
           {makeFile("[1, 2]", ""), "expected a dictionary"},
           {makeFile("{'descr': '<f8", ""), "expected ',' or '}'"},
           {makeFile("{'descr': '<f8'}", ""), "once each"},
           {makeFile("{'shape': (), 'shape': ()}", ""), "once each"},
           {makeFile("{'descr': [('a', '<f8')]}", ""), "a type of numbers"},
           {makeFile(describe("|O", "()"), ""), "a type of numbers"},
           {makeFile(describe("<f0", "()"), ""), "a type of numbers"},
           {makeFile(describe("<f8", "()", "0"), ""), "True or False"},
           {makeFile(describe("<f8", "3"), ""), "expected a shape"},
           {makeFile(describe("<f8", "(-1,)"), ""), "expected an extent"},
           {makeFile(describe("<f8", "(1 2)"), ""), "expected ',' or ')'"},
           {makeFile(describe("<f8", "(99999999999999999999,)"), ""),
            "expected an extent"},
           {makeFile(describe("<f8", deep + ")"), ""), "at most 64"},
           {makeFile(describe("<f8", "()") + "x", ""), "the end of"},
           {makeFile(describe("<f8", "(4294967296, 4294967296)"), ""),
            "cut short"}})
    EXPECT_THAT(getError(readNpy(file, types.getF64Type())),
                HasSubstr(message));
}

} // namespace mlir::grid
