//===- ExpressionPrinter.cpp - Values as C expressions --------------------===//

#include "ExpressionPrinter.h"

#include "CBuilder.h"
#include "Text.h"
#include "gridloom/Dialect/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid::target {

using llvm::formatv;

std::optional<std::string> formatDeclaration(Type type, StringRef name,
                                             bool isRestricted) {
  using Result = std::optional<std::string>;
  auto after = [&](const Twine &base) {
    return (base + (name.empty() ? "" : " ") + name).str();
  };
  return TypeSwitch<Type, Result>(type)
      .Case([&](IntegerType integer) {
        return after(integer.isInteger(1)
                         ? "bool"
                         : formatv("{0}int{1}_t",
                                   integer.isUnsigned() ? "u" : "",
                                   integer.getWidth())
                               .str());
      })
      .Case([&](Float32Type) { return after("float"); })
      .Case([&](Float64Type) { return after("double"); })
      .Case([&](emitc::OpaqueType opaque) { return after(opaque.getValue()); })
      .Case([&](emitc::LValueType place) {
        return formatDeclaration(place.getValueType(), name);
      })
      .Case([&](emitc::PointerType pointer) {
        return formatDeclaration(pointer.getPointee(), "*" + name.str());
      })
      .Case([&](emitc::ArrayType array) {
        return formatDeclaration(array.getElementType(),
                                 formatv("{0}[{1}{2:$<][>}]", name,
                                         isRestricted ? "restrict " : "",
                                         llvm::iterator_range(array.getShape()))
                                     .str());
      })
      .Default(Result());
}

ExpressionPrinter::ExpressionPrinter(emitc::FuncOp function,
                                     const llvm::StringSet<> &globals)
    : globals(globals) {
  function.walk([&](Block *block) { chooseInlined(*block); });
}

bool ExpressionPrinter::supports(Operation *op) {
  if (auto call = dyn_cast<emitc::CallOpaqueOp>(op))
    return op->getNumResults() <= 1 && !call.getArgs() &&
           !call.getTemplateArgs();
  if (auto comparison = dyn_cast<emitc::CmpOp>(op))
    return comparison.getPredicate() != emitc::CmpPredicate::three_way;
  return isa<emitc::AddOp, emitc::BitwiseAndOp, emitc::BitwiseOrOp,
             emitc::BitwiseXorOp, emitc::CastOp, emitc::ConditionalOp,
             emitc::DivOp, emitc::ExpressionOp, emitc::LiteralOp, emitc::LoadOp,
             emitc::LogicalAndOp, emitc::LogicalNotOp, emitc::LogicalOrOp,
             emitc::MulOp, emitc::RemOp, emitc::SubOp, emitc::SubscriptOp,
             emitc::UnaryMinusOp>(op);
}

/// Whether `op` loads a variable of its block that does not change again.
static bool readsFinalValue(Operation *op) {
  auto variable = isa<emitc::LoadOp>(op)
                      ? op->getOperand(0).getDefiningOp<emitc::VariableOp>()
                      : nullptr;
  return variable && variable->getBlock() == op->getBlock() &&
         llvm::all_of(variable->getUsers(), [&](Operation *user) {
           return isa<emitc::LoadOp>(user) ||
                  op->getBlock()->findAncestorOpInBlock(*user)->isBeforeInBlock(
                      op);
         });
}

/// A value without a name moves into its only user, unless it would pass an op
/// that may change it, or the expression grows too deep to read.
void ExpressionPrinter::chooseInlined(Block &block) {
  constexpr unsigned kMaxDepth = 8;
  /// Of the statement into which an op has moved.
  struct Place {
    unsigned laterEffects;
    unsigned depth;
  };
  DenseMap<Operation *, Place> places;
  unsigned effects = 0;
  Operation *next = nullptr;
  for (Operation &op : llvm::reverse(block)) {
    if (isa<emitc::LiteralOp>(op) || readsFinalValue(&op)) {
      inlined.insert(&op);
      continue;
    }
    Operation *user = op.hasOneUse() ? *op.user_begin() : nullptr;
    auto loop = dyn_cast_if_present<emitc::ForOp>(user);
    bool moves = places.contains(user) && !isa<emitc::VariableOp>(op) &&
                 getGivenName(op.getResult(0)).empty() &&
                 places[user].depth < kMaxDepth &&
                 !(loop && loop.getStep() == op.getResult(0));
    if (moves && (isa<emitc::LoadOp>(op) || !isExpression(&op)))
      moves = places[user].laterEffects == effects &&
              (isa<emitc::LoadOp>(op) || next == user);
    if (!isExpression(&op) && !isa<emitc::VariableOp>(op))
      ++effects;
    Place place{effects, 0};
    if (moves || isa<emitc::SubscriptOp>(op) ||
        isa<emitc::ExpressionOp>(block.getParentOp()) ||
        (isa<emitc::DoOp>(block.getParentOp()) &&
         isa<emitc::ExpressionOp>(op))) {
      inlined.insert(&op);
      place = {places.lookup(user).laterEffects, places.lookup(user).depth + 1};
    }
    places[&op] = place;
    next = &op;
  }
}

std::string ExpressionPrinter::declare(Value value, const Twine &otherwise) {
  StringRef given = getGivenName(value);
  std::string wish = given.empty() ? otherwise.str() : toIdentifier(given);
  if (isReserved(wish))
    wish += '_';
  std::string name = wish;
  unsigned before = counts[wish];
  for (unsigned &count = counts[wish];
       globals.contains(name) || !taken.insert(name).second;)
    name = (StringRef(wish).rtrim('_') + "_" + Twine(++count) +
            (StringRef(wish).ends_with("_") ? "_" : ""))
               .str();
  declared.push_back({name, wish, before});
  return names[value] = name;
}

void ExpressionPrinter::inScope(function_ref<void()> body) {
  size_t outer = declared.size();
  body();
  while (declared.size() > outer) {
    auto [name, wish, count] = declared.pop_back_val();
    taken.erase(name);
    counts[wish] = count;
  }
}

std::string ExpressionPrinter::print(Value value, Binding loosest) const {
  if (auto name = names.find(value); name != names.end())
    return name->second;
  if (auto argument = dyn_cast<BlockArgument>(value))
    return print(
        argument.getOwner()->getParentOp()->getOperand(argument.getArgNumber()),
        loosest);
  auto [text, binding] = printOp(value.getDefiningOp());
  return binding > loosest ? "(" + text + ")" : text;
}

std::string ExpressionPrinter::printList(ValueRange values,
                                         StringRef separator) const {
  return llvm::join(
      llvm::map_to_vector(values, [&](Value each) { return print(each); }),
      separator);
}

ExpressionPrinter::Text ExpressionPrinter::printOp(Operation *op) const {
  using enum Binding;
  auto operand = [&](unsigned number, Binding loosest) {
    return print(op->getOperand(number), loosest);
  };
  auto infix = [&](StringRef sign, Binding own, Binding left, Binding right) {
    return Text(
        formatv("{0} {1} {2}", operand(0, left), sign, operand(1, right)), own);
  };
  return TypeSwitch<Operation *, Text>(op)
      .Case([&](emitc::LiteralOp literal) {
        return Text(literal.getValue(),
                    literal.getValue().starts_with("-") ? Unary : Primary);
      })
      .Case([&](emitc::LoadOp) { return Text(operand(0, Primary), Primary); })
      .Case([&](emitc::SubscriptOp element) {
        return Text(operand(0, Primary) + "[" +
                        printList(element.getIndices(), "][") + "]",
                    Primary);
      })
      .Case([&](emitc::CallOpaqueOp call) {
        return Text(call.getCallee().str() + "(" +
                        printList(op->getOperands(), ", ") + ")",
                    Primary);
      })
      .Case(
          [&](emitc::ExpressionOp whole) { return printOp(whole.getRootOp()); })
      .Case([&](emitc::CastOp cast) {
        return Text("(" + *formatDeclaration(cast.getType(), "") + ")" +
                        operand(0, Unary),
                    Unary);
      })
      .Case([&](emitc::UnaryMinusOp) {
        return Text("-" + operand(0, Primary), Unary);
      })
      .Case([&](emitc::LogicalNotOp) {
        return Text("!" + operand(0, Unary), Comparison);
      })
      .Case([&](emitc::MulOp) { return infix("*", Product, Product, Unary); })
      .Case([&](emitc::DivOp) { return infix("/", Product, Product, Unary); })
      .Case([&](emitc::RemOp) { return infix("%", Product, Product, Unary); })
      .Case([&](emitc::AddOp) { return infix("+", Sum, Sum, Product); })
      .Case([&](emitc::SubOp) { return infix("-", Sum, Sum, Product); })
      .Case([&](emitc::CmpOp comparison) {
        static constexpr std::array kSigns = {"==", "!=", "<", "<=", ">", ">="};
        return infix(kSigns[llvm::to_underlying(comparison.getPredicate())],
                     Comparison, Sum, Sum);
      })
      .Case([&](emitc::BitwiseAndOp) { return infix("&", Any, Unary, Unary); })
      .Case([&](emitc::BitwiseOrOp) { return infix("|", Any, Unary, Unary); })
      .Case([&](emitc::BitwiseXorOp) { return infix("^", Any, Unary, Unary); })
      .Case([&](emitc::LogicalAndOp) {
        return infix("&&", And, And, Comparison);
      })
      .Case([&](emitc::LogicalOrOp) {
        return infix("||", Any, Comparison, Comparison);
      })
      .Case([&](emitc::ConditionalOp) {
        return Text(operand(0, And) + " ? " + operand(1, And) + " : " +
                        operand(2, And),
                    Any);
      });
}

} // namespace mlir::grid::target
