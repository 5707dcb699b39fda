#include "engine/ir/Fold.h"
#include "llvm/ADT/APInt.h"
#include "llvm/Support/MathExtras.h"
#include <bit>
#include <cmath>

namespace smemlint::ir {

Op negate(Op O) {
  constexpr Op Table[] = {Op::Ne, Op::Eq, Op::Ge, Op::Gt, Op::Le, Op::Lt};
  return Table[static_cast<int>(O) - static_cast<int>(Op::Eq)];
}

Op mirror(Op O) {
  constexpr Op Table[] = {Op::Eq, Op::Ne, Op::Gt, Op::Ge, Op::Lt, Op::Le};
  return Table[static_cast<int>(O) - static_cast<int>(Op::Eq)];
}

Type unsignedType(unsigned Bytes) {
  if (Bytes <= 2)
    return Bytes == 1 ? Type::U8 : Type::U16;
  return Bytes <= 4 ? Type::U32 : Type::U64;
}

double toDouble(Type T, int64_t Bits) {
  if (T == Type::F32)
    return std::bit_cast<float>(static_cast<uint32_t>(Bits));
  if (T == Type::F64)
    return std::bit_cast<double>(Bits);
  return isSigned(T) ? static_cast<double>(Bits)
                     : static_cast<double>(static_cast<uint64_t>(Bits));
}

int64_t fromDouble(Type T, double Value) {
  if (T == Type::F32)
    return std::bit_cast<uint32_t>(static_cast<float>(Value));
  return std::bit_cast<int64_t>(Value);
}

template <typename Number> static bool compare(Op O, Number A, Number B) {
  switch (O) {
  case Op::Eq:
    return A == B;
  case Op::Ne:
    return A != B;
  case Op::Lt:
    return A < B;
  case Op::Le:
    return A <= B;
  case Op::Gt:
    return A > B;
  default:
    return A >= B;
  }
}

static std::optional<int64_t> foldFloat(Op O, Type T, double A, double B) {
  if (isComparison(O))
    return compare(O, A, B);
  switch (O) {
  case Op::Add:
    return fromDouble(T, A + B);
  case Op::Sub:
    return fromDouble(T, A - B);
  case Op::Mul:
    return fromDouble(T, A * B);
  case Op::Div:
    return fromDouble(T, A / B);
  case Op::Min:
    return fromDouble(T, std::fmin(A, B));
  case Op::Max:
    return fromDouble(T, std::fmax(A, B));
  default:
    return std::nullopt;
  }
}

static std::optional<int64_t> divide(Op O, Type T, int64_t A, int64_t B) {
  if (B == 0)
    return std::nullopt;
  uint64_t UA = A, UB = B;
  if (!isSigned(T))
    return O == Op::Div ? UA / UB : UA % UB;
  if (B == -1)
    return O == Op::Div ? normalize(T, -UA) : 0;
  return O == Op::Div ? A / B : A % B;
}

std::optional<int64_t> foldBinary(Op O, Type T, int64_t A, int64_t B) {
  if (isFloat(T))
    return foldFloat(O, T, toDouble(T, A), toDouble(T, B));
  uint64_t UA = A, UB = B;
  if (isComparison(O))
    return isSigned(T) ? compare(O, A, B) : compare(O, UA, UB);
  switch (O) {
  case Op::Add:
    return normalize(T, UA + UB);
  case Op::Sub:
    return normalize(T, UA - UB);
  case Op::Mul:
    return normalize(T, UA * UB);
  case Op::Div:
  case Op::Rem:
    return divide(O, T, A, B);
  // The GPU clamps a shift count that is too large.
  case Op::Shl:
    return UB > 63 ? 0 : normalize(T, UA << UB);
  case Op::Shr:
    if (isSigned(T))
      return A >> std::min<uint64_t>(UB, 63);
    return UB > 63 ? 0 : UA >> UB;
  case Op::BitAnd:
    return A & B;
  case Op::BitOr:
    return A | B;
  case Op::BitXor:
    return normalize(T, A ^ B);
  case Op::Min:
    return (isSigned(T) ? A < B : UA < UB) ? A : B;
  case Op::Max:
    return (isSigned(T) ? A < B : UA < UB) ? B : A;
  default:
    return std::nullopt;
  }
}

static std::optional<int64_t> convert(Type To, double Value) {
  if (isFloat(To))
    return fromDouble(To, Value);
  if (!(std::fabs(Value) < 0x1p63))
    return std::nullopt;
  return normalize(To, static_cast<int64_t>(Value));
}

std::optional<int64_t> foldCast(Type To, Type From, int64_t Bits) {
  if (To == Type::Bool)
    return isFloat(From) ? toDouble(From, Bits) != 0 : Bits != 0;
  if (isFloat(To) || isFloat(From))
    return convert(To, toDouble(From, Bits));
  return normalize(To, Bits);
}

static int64_t foldBits(MathFn Fn, Type T, int64_t A, int64_t B) {
  unsigned Width = 8 * std::max(sizeInBytes(T), 1U);
  llvm::APInt X = llvm::APInt(64, A).trunc(Width);
  llvm::APInt Y = llvm::APInt(64, B).trunc(Width);
  switch (Fn) {
  case MathFn::PopCount:
    return X.popcount();
  case MathFn::LeadingZeros:
    return X.countl_zero();
  case MathFn::FirstSet:
    return X.isZero() ? 0 : X.countr_zero() + 1;
  case MathFn::BitReverse:
    return X.reverseBits().getZExtValue();
  case MathFn::MulHigh:
    return (isSigned(T) ? llvm::APIntOps::mulhs(X, Y)
                        : llvm::APIntOps::mulhu(X, Y))
        .getZExtValue();
  default:
    return A;
  }
}

static double foldReal(MathFn Fn, double X, double Y) {
  switch (Fn) {
  case MathFn::Abs:
    return std::fabs(X);
  case MathFn::Ceil:
    return std::ceil(X);
  case MathFn::Floor:
    return std::floor(X);
  case MathFn::Round:
    return std::round(X);
  case MathFn::Trunc:
    return std::trunc(X);
  case MathFn::Sqrt:
    return std::sqrt(X);
  case MathFn::Log:
    return std::log(X);
  case MathFn::Log2:
    return std::log2(X);
  case MathFn::Log10:
    return std::log10(X);
  case MathFn::Exp:
    return std::exp(X);
  case MathFn::Exp2:
    return std::exp2(X);
  default:
    return std::pow(X, Y);
  }
}

std::optional<int64_t> foldMath(MathFn Fn, Type To, Type TypeA, int64_t A,
                                Type TypeB, int64_t B) {
  if (Fn >= MathFn::PopCount)
    return normalize(To, foldBits(Fn, TypeA, A, B));
  if (Fn == MathFn::Abs && !isFloat(TypeA) && !isFloat(To))
    return normalize(To, A < 0 ? -static_cast<uint64_t>(A) : A);
  return convert(To, foldReal(Fn, toDouble(TypeA, A), toDouble(TypeB, B)));
}

} // namespace smemlint::ir
