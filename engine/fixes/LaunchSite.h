// A launch as it is written, whichever way the runtime is asked for it.

#ifndef SMEMLINT_ENGINE_FIXES_LAUNCHSITE_H
#define SMEMLINT_ENGINE_FIXES_LAUNCHSITE_H

#include "engine/fixes/Proposers.h"

namespace smemlint::repair {

/// Each expression is valid at `Where`, and null if it is not written there.
struct LaunchSite {
  Position Where;
  const Expr *Kernel = nullptr, *Block = nullptr, *Size = nullptr;
  std::vector<const Expr *> Arguments;
  /// If the size is left to a default, the list element that it would follow.
  const Expr *BeforeSize = nullptr;
  /// If a structure describes the launch: "config.dynamicSmemBytes", and
  /// "config.blockDim". Size is then what that field is assigned, elsewhere.
  std::string SizeField, BlockField;
  /// The size is a parameter, so each caller has its own.
  bool IsSizeHandedIn = false;
};

/// The finding's launch, and then the same as each wrapper's caller writes it,
/// for as long as the size is handed in.
std::vector<LaunchSite> launchSitesOf(FixBuilder &Fixes);

/// Writes, replaces or assigns the size.
Edits setSize(const SourceEditor &Editor, const LaunchSite &Site,
              const std::string &Size);
/// Adds an opt-in for \p Size before the launch.
Edits optIn(const SourceEditor &Editor, const LaunchSite &Site,
            const std::string &Size);
/// The size as it can be repeated just before the launch; empty if it cannot.
std::string sizeText(const SourceEditor &Editor, const LaunchSite &Site);

/// The text of the launch's explicit template argument; empty if it has none.
std::string templateArgument(const SourceEditor &Editor, const LaunchSite &Site,
                             unsigned Index);
/// "sizeof(T)" for a type in the kernel, in the launch's own words; empty if it
/// has none for it.
std::string sizeOf(const SourceEditor &Editor, const LaunchSite &Site,
                   const FunctionDecl *Kernel, QualType Type);

} // namespace smemlint::repair

#endif
