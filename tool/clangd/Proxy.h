// Shows clangd and `smemlint lsp` to an editor as one server.

#ifndef SMEMLINT_TOOL_CLANGD_PROXY_H
#define SMEMLINT_TOOL_CLANGD_PROXY_H

#include "tool/clangd/FlagSupplier.h"
#include "tool/lsp/ChildServer.h"

namespace smemlint::lsp {

/// Passes messages on until clangd ends. Whatever becomes of smemlint, the
/// editor keeps its clangd.
void relay(Channel &Editor, ChildServer &Clangd, const LintProgram &Lint);

} // namespace smemlint::lsp

#endif
