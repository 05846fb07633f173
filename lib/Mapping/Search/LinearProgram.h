//===- LinearProgram.h - Mixed integer programs, solved by CBC --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_LINEARPROGRAM_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_LINEARPROGRAM_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <vector>

namespace mlir::grid {

/// A constant plus multiples of variables.
struct Form {
  Form(double constant = 0) : constant(constant) {}

  Form &operator+=(const Form &other);
  Form operator+(const Form &other) const { return Form(*this) += other; }
  Form operator*(double factor) const;
  Form operator-(const Form &other) const { return *this + other * -1; }
  double evaluate(ArrayRef<double> values) const;

  double constant;
  std::map<unsigned, double> factors;
};

class LinearProgram {
public:
  enum class Domain : uint8_t { Real, NonNegative, Binary };

  Form addVariable(Domain domain = Domain::Real);
  void requireAtMost(const Form &less, const Form &more) {
    constraints.push_back({less - more, /*isEquality=*/false});
  }
  void requireEqual(const Form &a, const Form &b) {
    constraints.push_back({a - b, /*isEquality=*/true});
  }

  /// The value of each variable in the best solution within `nodes` branches,
  /// or none if there is no solution. Fails if the solver cannot be run.
  llvm::Expected<std::vector<double>> minimize(const Form &objective,
                                               int64_t nodes) const;

private:
  /// `form == 0`, or `form <= 0`.
  struct Constraint {
    Form form;
    bool isEquality;
  };

  void print(raw_ostream &os, const Form &objective) const;

  std::vector<Domain> domains;
  std::vector<Constraint> constraints;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_LINEARPROGRAM_H
