// Prints the IR for people: for debugging, and for tests.

#ifndef SMEMLINT_ENGINE_IR_PRINT_H
#define SMEMLINT_ENGINE_IR_PRINT_H

#include "engine/ir/IR.h"
#include "llvm/Support/raw_ostream.h"

namespace smemlint::ir {

/// Prints the unit's globals, functions and skipped kernels.
void print(const Unit &U, llvm::raw_ostream &OS);

/// Prints one function of \p U, a statement to a line.
void print(const Unit &U, const Function &F, llvm::raw_ostream &OS);

const char *typeName(Type Ty);

} // namespace smemlint::ir

#endif
