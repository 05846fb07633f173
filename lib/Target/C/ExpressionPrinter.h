//===- ExpressionPrinter.h - Values as C expressions ------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_TARGET_C_EXPRESSIONPRINTER_H
#define GRIDLOOM_LIB_TARGET_C_EXPRESSIONPRINTER_H

#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::grid::target {

/// Such as `double *a`, or `float a[restrict 4][4]`. Nothing if C has no such
/// type.
std::optional<std::string> formatDeclaration(Type type, StringRef name,
                                             bool isRestricted = false);

/// Decides which values of one function get a variable, names those, and gives
/// the text of the others. MLIR's own printer numbers all variables.
class ExpressionPrinter {
public:
  /// No variable is called as one of `globals`.
  ExpressionPrinter(emitc::FuncOp function, const llvm::StringSet<> &globals);

  /// Whether `print` knows the op.
  static bool supports(Operation *op);

  /// Whether the one result of `op` is printed where it is used.
  bool isInlined(Operation *op) const { return inlined.contains(op); }

  /// Gives `value` a free name, which is that of its location if it has one.
  std::string declare(Value value, const Twine &otherwise);
  /// Frees the names that are declared within `body`.
  void inScope(function_ref<void()> body);

  /// Its name, or else what computes it.
  std::string print(Value value) const { return print(value, Binding::Any); }
  std::string print(Operation *op) const { return printOp(op).first; }

private:
  /// How tightly an operator binds. It is coarser than in C, so that there are
  /// parentheses wherever a compiler would suggest them.
  enum class Binding : uint8_t {
    Primary,
    Unary,
    Product,
    Sum,
    Comparison,
    And,
    Any
  };
  using Text = std::pair<std::string, Binding>;

  struct Declaration {
    std::string name;
    std::string wish;
    unsigned countBefore;
  };

  void chooseInlined(Block &block);
  /// With parentheses, if it binds less tightly than `loosest`.
  std::string print(Value value, Binding loosest) const;
  std::string printList(ValueRange values, StringRef separator) const;
  Text printOp(Operation *op) const;

  const llvm::StringSet<> &globals;
  DenseSet<Operation *> inlined;
  DenseMap<Value, std::string> names;
  /// The names in scope, and the order of their declarations.
  llvm::StringSet<> taken;
  SmallVector<Declaration> declared;
  /// For each wished name, the number of its last variant in scope.
  llvm::StringMap<unsigned> counts;
};

} // namespace mlir::grid::target

#endif // GRIDLOOM_LIB_TARGET_C_EXPRESSIONPRINTER_H
