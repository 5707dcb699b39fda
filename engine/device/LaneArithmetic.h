// The IR's arithmetic, for all the threads of a block at once.

#ifndef SMEMLINT_ENGINE_DEVICE_LANEARITHMETIC_H
#define SMEMLINT_ENGINE_DEVICE_LANEARITHMETIC_H

#include "engine/device/LaneValue.h"

namespace smemlint {

class LaneArithmetic {
public:
  explicit LaneArithmetic(unsigned Lanes) : Lanes(Lanes) {}

  /// \p Ty is the type of \p A.
  LaneValue binary(ir::Op Kind, ir::Type Ty, const LaneValue &A,
                   const LaneValue &B) const;
  LaneValue cast(ir::Type To, ir::Type From, const LaneValue &A) const;
  LaneValue math(ir::MathFn Fn, ir::Type To, ir::Type TypeA, const LaneValue &A,
                 ir::Type TypeB, const LaneValue &B) const;
  /// The same bits as another type of the same size.
  LaneValue retype(LaneValue A, ir::Type Ty) const;

  /// An unknown function, named by \p Salt, of two values.
  LaneValue hashed(uint64_t Salt, const LaneValue &A,
                   const LaneValue &B = LaneValue()) const;
  /// The same, but linear in the symbols, and so far cheaper. It serves for
  /// floats, whose symbols nothing else adds or cancels.
  LaneValue blended(uint64_t Salt, const LaneValue &A,
                    const LaneValue &B = LaneValue(),
                    bool IsCommutative = false) const;

  /// \p A in the lanes \p InA, and \p B in the rest.
  LaneValue select(const LaneMask &InA, const LaneValue &A,
                   const LaneValue &B) const;

  struct Lane {
    int64_t Base = 0;
    uint64_t Symbol = 0;
  };
  /// Builds a value lane by lane; from lane 0 alone if \p IsUniform.
  template <typename Function>
  LaneValue make(bool IsUniform, Function At) const {
    LaneValue Made = LaneValue::known(0);
    if (IsUniform) {
      Lane Only = At(0);
      Made.Base = Only.Base;
      Made.Symbol = Only.Symbol;
      return Made;
    }
    Column::Builder Bases(Lanes), Symbols(Lanes);
    for (unsigned L = 0; L < Lanes; ++L) {
      Lane One = At(L);
      Bases[L] = One.Base;
      Symbols[L] = One.Symbol;
    }
    Made.Base = Bases.finish();
    Made.Symbol = Symbols.finish();
    return Made;
  }

private:
  Column wrap(Column Bits, ir::Type Ty) const;
  std::optional<Column> foldKnown(ir::Op Kind, ir::Type Ty, const Column &A,
                                  const Column &B) const;
  LaneValue add(bool Subtracts, ir::Type Ty, const LaneValue &A,
                const LaneValue &B) const;
  LaneValue unlessZero(const LaneValue &Added, const LaneValue &Other,
                       LaneValue Sum) const;
  LaneValue scale(ir::Type Ty, const LaneValue &A, int64_t Factor) const;
  LaneValue compare(ir::Op Kind, ir::Type Ty, const LaneValue &A,
                    const LaneValue &B) const;
  LaneValue laneByLane(ir::Op Kind, ir::Type Ty, const LaneValue &A,
                       const LaneValue &B) const;

  unsigned Lanes;
};

} // namespace smemlint

#endif
