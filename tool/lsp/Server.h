// The language server.

#ifndef SMEMLINT_TOOL_LSP_SERVER_H
#define SMEMLINT_TOOL_LSP_SERVER_H

#include "tool/lsp/Channel.h"
#include "tool/pipeline/Linter.h"

namespace smemlint::lsp {

/// Serves until the editor says `exit` or goes away. Returns whether it asked
/// for a shutdown first.
bool serve(Channel &Editor, LintOptions Options);

} // namespace smemlint::lsp

#endif
