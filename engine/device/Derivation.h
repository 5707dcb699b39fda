// How an integer follows from a single unknown, its *root*.
//
// Symbols cannot tell that `u <= 0` and `u % 4 > 0` exclude each other. So
// before a witness that rests on both counts as sure, a value of `u` is sought.

#ifndef SMEMLINT_ENGINE_DEVICE_DERIVATION_H
#define SMEMLINT_ENGINE_DEVICE_DERIVATION_H

#include "engine/device/Guard.h"

namespace smemlint {

/// Records that \p Result is `A Kind B`, where \p Ty is the type of \p A; or,
/// for Cast, \p A as \p Ty.
void derive(LaneValue &Result, ir::Op Kind, ir::Type Ty, const LaneValue &A,
            const LaneValue &B);

/// Records that \p Result is \p A in the threads that pass the guards from
/// \p When up to \p Common, and \p B in the others.
void deriveChoice(LaneValue &Result, const Guard *When, const Guard *Common,
                  const LaneValue &A, const LaneValue &B);

/// In one lane, a value equals Target, or else differs from it.
struct Demand {
  const LaneValue *Value;
  unsigned Lane;
  bool Equals;
  int64_t Target = 0;
};

/// Whether values of the roots were found that meet all \p Demands. Each
/// operation evaluated takes one from \p StepsLeft.
bool canMeet(llvm::ArrayRef<Demand> Demands, unsigned &StepsLeft);

} // namespace smemlint

#endif
