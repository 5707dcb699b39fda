#include "engine/host/Launchers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace smemlint {

bool takesClosure(const LinkedFunction &Fn) {
  return llvm::any_of(Fn.IR->Params, [&](const ir::Param &Param) {
    return Fn.Unit->IR->Layouts[Param.Pointee].IsClosure;
  });
}

std::vector<const LinkedFunction *> launchersOf(const LinkedFunction &Kernel) {
  std::vector<const LinkedFunction *> Launchers;
  llvm::SetVector<const LinkedFunction *> Above(Kernel.Callers.begin(),
                                                Kernel.Callers.end());
  for (size_t I = 0; I < Above.size(); ++I) {
    const LinkedFunction &Fn = *Above[I];
    if (!Fn.ReachesLaunch)
      continue;
    if (Fn.IR->InLibrary || (takesClosure(Fn) && !Fn.Callers.empty())) {
      Above.insert_range(Fn.Callers);
      Above.insert_range(Fn.TableUsers);
    } else {
      Launchers.push_back(&Fn);
    }
  }
  return Launchers;
}

} // namespace smemlint
