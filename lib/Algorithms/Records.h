//===- Records.h - Records, stored as a buffer for each field ---*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ALGORITHMS_RECORDS_H
#define GRIDLOOM_LIB_ALGORITHMS_RECORDS_H

#include "PrimitiveCode.h"

namespace mlir::grid {

/// A list of records on every processor, with a flat buffer for each field.
class Records {
public:
  Records(PrimitiveCode &code, ArrayRef<Words> fields)
      : code(code), fields(fields) {}

  int64_t size() const { return fields.front().getType().getNumWords(); }
  const Words &getField(unsigned number) const { return fields[number]; }

  /// Room for `count` records with the same fields.
  Records allocateLike(StringRef label, int64_t count) const {
    return {code, llvm::map_to_vector(fields, [&](const Words &field) {
              return code.allocate(label, field.getType().getElementType(),
                                   count);
            })};
  }

  Nums load(Num slot) const {
    return llvm::map_to_vector<4>(
        fields, [&](const Words &field) -> Num { return field[slot]; });
  }

  void store(Num slot, ArrayRef<Num> record) const {
    for (auto [field, word] : llvm::zip_equal(fields, record))
      field[slot] = word;
  }

  /// Copies `count` records within the running processor.
  void copy(Num from, Num count, const Records &dest, Num to) const {
    code.loop("i", count, [&](Num i) { dest.store(to + i, load(from + i)); });
  }

  void send(Num from, Num count, const Records &dest, Num to,
            const Processor &target) const {
    for (auto [field, other] : llvm::zip_equal(fields, dest.fields))
      code.send(field, from, count, other, to, target);
  }

private:
  PrimitiveCode &code;
  SmallVector<Words, 3> fields;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_ALGORITHMS_RECORDS_H
