// Candidate edits for a finding. None may be shown before it is validated.

#ifndef SMEMLINT_ENGINE_FIXES_PROPOSALS_H
#define SMEMLINT_ENGINE_FIXES_PROPOSALS_H

#include "engine/clang/parse/Parse.h"

namespace smemlint {

/// Parses \p Request, which holds the code at fault. The best candidate comes
/// first, and none edits a macro's body or a system header.
std::vector<Fix> proposeFixes(const ParseRequest &Request,
                              const Finding &Found);

} // namespace smemlint

#endif
