//===- Published.h - Named algorithms, as steps of a graph ------*- C++ -*-===//
//
// An algorithm gives the operations and their order. The optimiser adds the
// copies that bring each block near the core, and chooses the cells.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_SINGLECORE_PUBLISHED_PUBLISHED_H
#define GRIDLOOM_LIB_SINGLECORE_PUBLISHED_PUBLISHED_H

#include "../Kernel.h"

namespace mlir::grid::core {

/// The values in an array, in row-major order.
using Words = MutableArrayRef<Id>;

/// Arithmetic on words of one type, in which `kNone` is a zero that costs
/// nothing. Once the kernel is too large, it adds no more sums or products.
class Arithmetic {
public:
  Arithmetic(Kernel &kernel, Type type, Location location)
      : kernel(kernel), type(type), location(location) {}

  Id add(Id a, Id b);
  Id subtract(Id a, Id b);
  Id multiply(Id a, Id b);
  Id getReal(double number);
  Id apply(const Opcode &opcode, ArrayRef<Id> operands);

  Kernel &kernel;
  Type type;

private:
  Id apply(std::optional<Action> &action, StringRef stem, Id a, Id b);

  Location location;
  std::optional<Action> adding;
  std::optional<Action> subtracting;
  std::optional<Action> multiplying;
};

void multiply(Kernel &kernel, MatmulOp op, Words left, Words right, Words sum);
void transform(Kernel &kernel, FftOp op, Words real, Words imaginary);
void sort(Kernel &kernel, SortOp op, Words words);
Id select(Kernel &kernel, SelectOp op, Words words, Id rank);

/// A chain applies one operation to a running value and a term at a time. In a
/// scan the running values have other readers too, and in a reduction none.
enum class Chain : uint8_t { Reduction, Scan };

bool hasChain(const Kernel &kernel, Chain chain, bool reassociate);

/// Regroups such chains as balanced trees.
void growTrees(Kernel &kernel, Chain chain, bool reassociate);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_PUBLISHED_PUBLISHED_H
