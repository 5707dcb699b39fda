// What the models of containers and handles have in common. Each keeps what it
// knows in the first words of the object, in a layout of its own.

#ifndef SMEMLINT_ENGINE_CLANG_LOWER_CONTAINERMODELS_H
#define SMEMLINT_ENGINE_CLANG_LOWER_CONTAINERMODELS_H

#include "engine/clang/lower/Models.h"

namespace smemlint::lowering {

inline constexpr int64_t WordBytes = 8;

/// Whether the types are the same but for references and qualifiers.
bool areAlike(const ModelCall &C, clang::QualType A, clang::QualType B);
bool constructs(const ModelCall &C);
/// Whether the call gives its object a whole new value.
bool sets(const ModelCall &C);
/// Copying the bytes of an object that owns memory would share that memory.
bool copiesAsBytes(const ModelCall &C, clang::QualType T);

LValue pointerAt(ModelCall &C, NodeId Object, unsigned Word);
/// The address of a new object that belongs to one container.
NodeId allocateElements(ModelCall &C);
/// Makes \p To from \p Args, as emplace_back and make_shared do. It stays
/// unknown unless the constructor is plain to see.
void emplace(ModelCall &C, const LValue &To,
             ArrayRef<const clang::Expr *> Args);

} // namespace smemlint::lowering

#endif
