// Lowers inline PTX, one instruction at a time.

#ifndef SMEMLINT_ENGINE_CLANG_LOWER_PTX_H
#define SMEMLINT_ENGINE_CLANG_LOWER_PTX_H

#include "engine/clang/lower/FunctionLowering.h"

namespace smemlint::lowering {

NodeId lowerAsm(FunctionLowering &F, const clang::GCCAsmStmt *Asm);

/// The special register that PTX calls \p Name ("tid.x", "lanemask_lt").
NodeId ptxRegister(FunctionLowering &F, StringRef Name,
                   clang::SourceRange Range);

} // namespace smemlint::lowering

#endif
