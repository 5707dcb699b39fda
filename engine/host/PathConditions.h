// The host's paths. Each is what must hold of the inputs to get somewhere.

#ifndef SMEMLINT_ENGINE_HOST_PATHCONDITIONS_H
#define SMEMLINT_ENGINE_HOST_PATHCONDITIONS_H

#include "engine/host/HostValues.h"
#include "engine/interp/Interpreter.h"

namespace smemlint {

/// The last of a chain of conditions. 0 is the path with none.
using HostPath = uint32_t;

/// One place that a pointer may point to.
struct Target {
  Term When;
  int64_t Address;
  /// Further bytes that depend on inputs, if any.
  Term Offset;
};
using Targets = llvm::SmallVector<Target, 2>;

class PathConditions {
public:
  using Path = HostPath;

  PathConditions(TermPool &Terms, HostValues &Values, StepCounter &Steps)
      : Terms(Terms), Values(Values), Steps(Steps) {}

  HostPath extend(HostPath From, Term Holds);
  /// Whether \p Where is \p From with just \p Holds added.
  bool isExtension(HostPath Where, HostPath From, Term Holds) const {
    return Conditions[Where].Parent == From && Conditions[Where].Holds == Holds;
  }
  /// Oldest first.
  std::vector<Term> conditionsOf(HostPath Where) const;
  /// What \p Pointer may point to on a path; nothing if it is null or unknown.
  Targets targetsOf(HostPath Where, Term Pointer);
  /// \p Value, or the constant that a path's conditions plainly make it.
  Term narrowed(HostPath Where, Term Value);

  // Interpreter.h describes these.
  BranchOutcome split(Term Tested, const ir::Node &, HostPath &Taken,
                      HostPath &NotTaken);
  Term merge(HostPath &Into, HostPath Other);
  Term choose(Term Condition, Term A, Term B);
  static void rejoin(HostPath &Where, HostPath Start) { Where = Start; }

private:
  struct Condition {
    HostPath Parent;
    unsigned Depth;
    Term Holds;
  };

  /// The value of \p Tested, if the path's own conditions plainly give it.
  std::optional<bool> decided(HostPath Where, Term Tested) const;
  void collectTargets(HostPath Where, Term Pointer, Target SoFar,
                      Targets &Found);

  TermPool &Terms;
  HostValues &Values;
  StepCounter &Steps;
  std::vector<Condition> Conditions = {{0, 0, {}}};
};

} // namespace smemlint

#endif
