// The launch's words for what a kernel reads: its block, its arguments, its
// constants and the sizes of its types.

#ifndef SMEMLINT_ENGINE_FIXES_VOCABULARY_H
#define SMEMLINT_ENGINE_FIXES_VOCABULARY_H

#include "engine/fixes/Bounds.h"
#include "engine/fixes/LaunchSite.h"

namespace smemlint::repair {

/// Each answer is exact, or else says only what holds for any launch.
class Vocabulary {
public:
  Vocabulary(FixBuilder &Fixes, const LaunchSite &Site,
             const FunctionDecl *Kernel)
      : Editor(Fixes.Editor), Context(Fixes.Code.context()),
        Evidence(Fixes.Found.Evidence), Site(Site), Kernel(Kernel),
        IsGeneric(isGeneric(Site.Where.Function)) {}

  Bounds blockExtent(unsigned Axis);
  Bounds argument(unsigned Index);
  Bounds sizeOfType(QualType Type);
  /// Unset if \p E is not a literal or a name for a constant.
  std::optional<Bounds> constant(const Expr *E);

private:
  Bounds named(Quantity Made);
  Bounds hostValue(const Expr *E, int64_t Value, bool IsExtent);
  bool isFixed(const Expr *E) const;
  /// For a value that a template decides.
  Bounds instantiated(int64_t Value) const;

  const SourceEditor &Editor;
  const ASTContext &Context;
  const Witness &Evidence;
  const LaunchSite &Site;
  const FunctionDecl *Kernel;
  bool IsGeneric;
  std::map<std::string, Quantity> Known;
};

} // namespace smemlint::repair

#endif
