// The sources of candidate edits, one for each kind of fault.

#ifndef SMEMLINT_ENGINE_FIXES_PROPOSERS_H
#define SMEMLINT_ENGINE_FIXES_PROPOSERS_H

#include "engine/fixes/SourceEditor.h"

namespace smemlint::repair {

/// One finding's code, and the candidates so far.
struct Workshop {
  const Finding &Found;
  CodeIndex &Code;
  const SourceEditor &Editor;
  std::vector<Fix> Candidates;

  /// Adds a candidate, unless one of its edits failed or it is there already.
  void offer(const llvm::Twine &Title, Edits Change);
};

void proposeBarriers(Workshop &Shop);
void proposeAlignment(Workshop &Shop);
void proposeSize(Workshop &Shop);
void proposeScaling(Workshop &Shop);
void proposeOptIn(Workshop &Shop);

} // namespace smemlint::repair

#endif
