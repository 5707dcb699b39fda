// A pointer is an integer whose high bits number an object. Casts, rounding
// and differences of pointers are then plain arithmetic.

#ifndef SMEMLINT_ENGINE_LINK_ADDRESS_H
#define SMEMLINT_ENGINE_LINK_ADDRESS_H

#include <cstdint>

namespace smemlint {

/// 0 is no object: a null or unknown pointer. The program's globals and
/// functions come next, and have the same numbers on the host and the device.
using ObjectId = uint32_t;

constexpr unsigned OffsetBits = 40;
/// The locals of the functions being run, in stack order.
constexpr ObjectId FirstLocalObject = 3 << 21;
/// What unknown pointers point to: heap blocks and device buffers.
constexpr ObjectId FirstOpenObject = FirstLocalObject + (1 << 19);
/// What the host allocates, in code that is followed.
constexpr ObjectId FirstAllocatedObject = FirstOpenObject + (1 << 20);
constexpr ObjectId DynamicSharedObject = FirstLocalObject - 1;
/// Holds each kernel's opt-in, so that it splits and merges like a variable.
constexpr ObjectId OptInObject = FirstLocalObject - 2;
constexpr ObjectId LastObject = (1 << 23) - 1;

constexpr int64_t addressOf(ObjectId Object) {
  return static_cast<int64_t>(Object) << OffsetBits;
}

/// The nearest object, so that a negative offset stays with its own.
constexpr ObjectId objectAt(int64_t Address) {
  return (static_cast<uint64_t>(Address) + (1ULL << (OffsetBits - 1))) >>
         OffsetBits;
}

constexpr int64_t offsetAt(int64_t Address) {
  constexpr unsigned Spare = 64 - OffsetBits;
  return static_cast<int64_t>(static_cast<uint64_t>(Address) << Spare) >> Spare;
}

constexpr bool isLocalObject(ObjectId Object) {
  return Object >= FirstLocalObject && Object < FirstOpenObject;
}

constexpr bool isAllocatedObject(ObjectId Object) {
  return Object >= FirstAllocatedObject;
}

} // namespace smemlint

#endif
