// Decides which of the architectures named need a parse of their own.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_ARCHGROUPS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_ARCHGROUPS_H

#include "engine/clang/parse/Frontend.h"

namespace smemlint {

/// Joins the virtual architectures of \p Request for which the project's code
/// comes out of the preprocessor the same. The first of a group stands for it,
/// and runs on all its real ones. The first group is that of \p File, from
/// which \p Unit was lowered.
std::vector<VirtualArch> groupArchs(const ParseRequest &Request,
                                    const ParsedFile &File,
                                    const ir::Unit &Unit, bool HasHiddenCode);

} // namespace smemlint

#endif
