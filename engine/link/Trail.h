// A place in the code, with the calls that led to it.

#ifndef SMEMLINT_ENGINE_LINK_TRAIL_H
#define SMEMLINT_ENGINE_LINK_TRAIL_H

#include "engine/link/Program.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace smemlint {

struct Trail {
  struct Step {
    Place Where;
    /// The function that holds the place.
    const LinkedFunction *In;
  };
  /// Innermost first.
  llvm::SmallVector<Step, 2> Steps;

  /// The steps from the innermost one that the user wrote.
  llvm::ArrayRef<Step> userSteps() const {
    llvm::ArrayRef<Step> All = Steps;
    while (All.size() > 1 && (!All[0].Where || All[0].Where.inLibrary()))
      All = All.drop_front();
    return All;
  }
  Place place() const { return Steps.empty() ? Place() : userSteps()[0].Where; }
  /// The library function that the user's code called, if the trail enters one.
  const LinkedFunction *libraryCallee() const {
    size_t Hidden = Steps.size() - userSteps().size();
    return Hidden ? Steps[Hidden - 1].In : nullptr;
  }
};

} // namespace smemlint

#endif
