// The types of the IR's values.

#ifndef SMEMLINT_ENGINE_IR_TYPE_H
#define SMEMLINT_ENGINE_IR_TYPE_H

#include <cstdint>

namespace smemlint::ir {

enum class Type : uint8_t {
  Void,
  Bool,
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  Ptr,
  F32,
  F64
};

constexpr unsigned sizeInBytes(Type T) {
  constexpr uint8_t Sizes[] = {0, 1, 1, 1, 2, 2, 4, 4, 8, 8, 8, 4, 8};
  return Sizes[static_cast<unsigned>(T)];
}
constexpr bool isFloat(Type T) { return T == Type::F32 || T == Type::F64; }
constexpr bool isSigned(Type T) {
  return T == Type::I8 || T == Type::I16 || T == Type::I32 || T == Type::I64;
}

/// Cuts \p Bits to the width of \p T, and extends them by its sign.
constexpr int64_t normalize(Type T, int64_t Bits) {
  unsigned Spare = (64 - 8 * sizeInBytes(T)) % 64;
  uint64_t High = static_cast<uint64_t>(Bits) << Spare;
  return isSigned(T) ? static_cast<int64_t>(High) >> Spare
                     : static_cast<int64_t>(High >> Spare);
}

} // namespace smemlint::ir

#endif
