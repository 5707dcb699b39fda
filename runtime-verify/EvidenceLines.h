// The lines at which evidence for a finding counts.

#ifndef SMEMLINT_RUNTIME_VERIFY_EVIDENCELINES_H
#define SMEMLINT_RUNTIME_VERIFY_EVIDENCELINES_H

#include "runtime-verify/ReproducerInput.h"
#include "runtime-verify/runner/Plan.h"

namespace smemlint::verify {

/// Sets the lines of \p Program, which is \p Sources after \p Edits. What the
/// edits wrote counts too, since a fix may have moved an access there.
void setLines(runner::Variant &Program, const Finding &Found,
              const FileTexts &Sources, llvm::ArrayRef<Edit> Edits);

} // namespace smemlint::verify

#endif
