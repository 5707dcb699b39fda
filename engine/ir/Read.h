// Reads the IR's text form, which docs/ir.md describes.

#ifndef SMEMLINT_ENGINE_IR_READ_H
#define SMEMLINT_ENGINE_IR_READ_H

#include "engine/ir/IR.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace smemlint::ir {

/// Reads and verifies one unit. A syntax error starts with "LINE:COLUMN: ".
llvm::Expected<Unit> parseText(llvm::StringRef Text);

} // namespace smemlint::ir

#endif
