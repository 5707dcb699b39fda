// The types that each operation takes and yields.

#ifndef SMEMLINT_ENGINE_IR_SIGNATURE_H
#define SMEMLINT_ENGINE_IR_SIGNATURE_H

#include "engine/ir/Operations.h"
#include "engine/ir/Type.h"
#include "llvm/ADT/ArrayRef.h"

namespace smemlint::ir {

/// The types from First to Last, in the order of the enumeration.
struct TypeRange {
  constexpr TypeRange(Type Only) : First(Only), Last(Only), Usual(Only) {}
  constexpr TypeRange(Type First, Type Last, Type Usual)
      : First(First), Last(Last), Usual(Usual) {}

  constexpr bool contains(Type Ty) const { return First <= Ty && Ty <= Last; }

  Type First, Last;
  /// The one to choose when nothing else decides.
  Type Usual;
};

/// The types that a node of \p Kind may have.
TypeRange resultTypes(Op Kind);

/// The types that operand \p Index may have, in a node of type \p Result whose
/// operands have the types \p Operands.
TypeRange operandTypes(Op Kind, Type Result, llvm::ArrayRef<Type> Operands,
                       unsigned Index);

/// The type of a node whose text does not give one.
Type defaultType(Op Kind, llvm::ArrayRef<Type> Operands);

} // namespace smemlint::ir

#endif
