// Prints the IR in the text form of docs/ir.md, which Read.h reads back.

#ifndef SMEMLINT_ENGINE_IR_PRINT_H
#define SMEMLINT_ENGINE_IR_PRINT_H

#include "engine/ir/IR.h"
#include "engine/ir/Names.h"
#include "llvm/Support/raw_ostream.h"

namespace smemlint::ir {

struct PrintOptions {
  /// Also print where each thing is in the source. Nothing is then lost.
  bool Locations = false;
};

/// Prints \p U, which must be valid.
void print(const Unit &U, llvm::raw_ostream &OS, PrintOptions Options = {});

/// Prints one function of \p U, a statement to a line.
void print(const Unit &U, const Function &F, llvm::raw_ostream &OS);

} // namespace smemlint::ir

#endif
