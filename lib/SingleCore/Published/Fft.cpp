//===- Fft.cpp - The four-step transform ----------------------------------===//

#include "Published.h"

#include <numbers>

namespace mlir::grid::core {
namespace {

struct Complex {
  Id real;
  Id imaginary;
};

class Transformer : public Arithmetic {
public:
  using Arithmetic::Arithmetic;

  void run(MutableArrayRef<Complex> words);

private:
  /// Multiplies by the `power`-th power of the `length`-th root of unity.
  Complex twiddle(Complex word, size_t power, size_t length);
};

} // namespace

Complex Transformer::twiddle(Complex word, size_t power, size_t length) {
  if (power == 0)
    return word;
  if (4 * power == length)
    return {word.imaginary, subtract(kNone, word.real)};
  double angle = -2 * std::numbers::pi * static_cast<double>(power) /
                 static_cast<double>(length);
  Id cosine = getReal(std::cos(angle));
  Id sine = getReal(std::sin(angle));
  Id first = multiply(word.real, cosine);
  Id real = subtract(first, multiply(word.imaginary, sine));
  Id second = multiply(word.real, sine);
  return {real, add(second, multiply(word.imaginary, cosine))};
}

void Transformer::run(MutableArrayRef<Complex> words) {
  size_t length = words.size();
  if (length < 2 || kernel.isTooLarge())
    return;
  if (length == 2) {
    auto [a, b] = std::pair(words[0], words[1]);
    words[0].real = add(a.real, b.real);
    words[1].real = subtract(a.real, b.real);
    words[0].imaginary = add(a.imaginary, b.imaginary);
    words[1].imaginary = subtract(a.imaginary, b.imaginary);
    return;
  }
  size_t rows = size_t{1} << llvm::Log2_64(length) / 2;
  size_t cols = length / rows;
  std::vector<Complex> matrix(length);
  std::vector<Complex> column(rows);
  for (size_t col = 0; col < cols; ++col) {
    for (size_t row = 0; row < rows; ++row)
      column[row] = words[row * cols + col];
    run(column);
    for (size_t row = 0; row < rows; ++row)
      matrix[row * cols + col] = twiddle(column[row], row * col, length);
  }
  for (size_t row = 0; row < rows; ++row) {
    run(MutableArrayRef(matrix).slice(row * cols, cols));
    for (size_t col = 0; col < cols; ++col)
      words[col * rows + row] = matrix[row * cols + col];
  }
}

void transform(Kernel &kernel, FftOp op, Words real, Words imaginary) {
  std::vector<Complex> words;
  for (auto [re, im] : llvm::zip_equal(real, imaginary))
    words.push_back({re, im});
  Transformer(kernel, getElementTypeOrSelf(op.getReal()), op.getLoc())
      .run(words);
  for (auto [re, im, word] : llvm::zip_equal(real, imaginary, words))
    std::tie(re, im) = std::pair(word.real, word.imaginary);
}

} // namespace mlir::grid::core
