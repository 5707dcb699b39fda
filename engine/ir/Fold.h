// The IR's arithmetic on known values.

#ifndef SMEMLINT_ENGINE_IR_FOLD_H
#define SMEMLINT_ENGINE_IR_FOLD_H

#include "engine/ir/IR.h"
#include <optional>

namespace smemlint::ir {

constexpr bool isComparison(Op O) { return O >= Op::Eq && O <= Op::Ge; }
constexpr bool isOrdering(Op O) { return O >= Op::Lt && O <= Op::Ge; }
constexpr bool isBinary(Op O) { return O >= Op::Add && O <= Op::Ge; }
constexpr bool isCommutative(Op O) {
  return O == Op::Add || O == Op::Mul || (O >= Op::BitAnd && O <= Op::Ne);
}

/// The comparison that holds when \p O does not, for integers.
Op negate(Op O);
/// The comparison that holds with the operands exchanged.
Op mirror(Op O);

/// The unsigned type of 1, 2, 4 or 8 bytes.
Type unsignedType(unsigned Bytes);

double toDouble(Type T, int64_t Bits);
int64_t fromDouble(Type T, double Value);

/// \p T is the type of \p A. Integers wrap; division by zero has no result.
std::optional<int64_t> foldBinary(Op O, Type T, int64_t A, int64_t B);
/// A float too large for any integer has no result.
std::optional<int64_t> foldCast(Type To, Type From, int64_t Bits);
/// \p B is ignored by functions of one operand.
std::optional<int64_t> foldMath(MathFn Fn, Type To, Type TypeA, int64_t A,
                                Type TypeB, int64_t B);

} // namespace smemlint::ir

#endif
