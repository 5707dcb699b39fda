// Checks that a unit keeps the IR's contract.

#ifndef SMEMLINT_ENGINE_IR_VERIFY_H
#define SMEMLINT_ENGINE_IR_VERIFY_H

#include "engine/ir/IR.h"
#include "llvm/Support/Error.h"

namespace smemlint::ir {

/// Fails at the first thing in \p U that breaks a promise of IR.h, Ops.def or
/// Signature.h, and names the function and the node. The engine relies on these
/// promises, and does not test them again.
llvm::Error verify(const Unit &U);

} // namespace smemlint::ir

#endif
