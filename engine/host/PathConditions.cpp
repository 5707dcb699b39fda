#include "engine/host/PathConditions.h"

namespace smemlint {

using ir::Op;
using ir::Type;

/// How far up a path a condition is looked for before splitting on it.
constexpr unsigned MaxConditionsSearched = 96;
/// A pointer with more possible targets is treated as unknown.
constexpr unsigned MaxTargets = 24;

std::vector<Term> PathConditions::conditionsOf(HostPath Where) const {
  std::vector<Term> All;
  for (; Where; Where = Conditions[Where].Parent)
    All.push_back(Conditions[Where].Holds);
  std::reverse(All.begin(), All.end());
  return All;
}

HostPath PathConditions::extend(HostPath From, Term Holds) {
  if (Terms.valueOf(Holds).value_or(0))
    return From;
  if (const TermNode N = Terms[Holds]; N.Kind == Op::And)
    return extend(extend(From, N.A), N.B);
  Conditions.push_back({From, Conditions[From].Depth + 1, Holds});
  return Conditions.size() - 1;
}

std::optional<bool> PathConditions::decided(HostPath Where, Term Tested) const {
  bool IsNegated = Terms[Tested].Kind == Op::Not;
  if (IsNegated)
    Tested = Terms[Tested].A;
  const TermNode &Test = Terms[Tested];
  bool IsCase = Test.Kind == Op::Eq && Terms.valueOf(Test.B);
  for (unsigned I = 0; Where && I < MaxConditionsSearched; ++I) {
    Term Holds = Conditions[Where].Holds;
    const TermNode &Known = Terms[Holds];
    if (Holds == Tested)
      return !IsNegated;
    if (Known.Kind == Op::Not && Known.A == Tested)
      return IsNegated;
    if (IsCase && Known.Kind == Op::Eq && Known.A == Test.A &&
        Terms.valueOf(Known.B))
      return IsNegated;
    Where = Conditions[Where].Parent;
  }
  return std::nullopt;
}

Term PathConditions::narrowed(HostPath Where, Term Value) {
  for (; Where && !Terms.valueOf(Value); Where = Conditions[Where].Parent) {
    Term Holds = Conditions[Where].Holds;
    if (Holds == Value)
      return Terms.boolean(true);
    const TermNode Test = Terms[Holds];
    if (Test.Kind != Op::Eq || !Terms.valueOf(Test.B))
      continue;
    Term Tested = Test.A;
    while (Tested != Value && Terms[Tested].Kind == Op::Cast)
      Tested = Terms[Tested].A;
    if (Tested == Value)
      return Terms.cast(Terms[Value].Ty, Test.B);
  }
  return Value;
}

BranchOutcome PathConditions::split(Term Tested, const ir::Node &,
                                    HostPath &Taken, HostPath &NotTaken) {
  Tested = Tested ? Terms.cast(Type::Bool, Tested) : Values.unset(Type::Bool);
  if (std::optional<int64_t> Holds = Terms.valueOf(Tested))
    return *Holds ? BranchOutcome::Taken : BranchOutcome::NotTaken;
  if (std::optional<bool> Holds = decided(Taken, Tested))
    return *Holds ? BranchOutcome::Taken : BranchOutcome::NotTaken;
  NotTaken = extend(Taken, Terms.negate(Tested));
  Taken = extend(Taken, Tested);
  return BranchOutcome::Both;
}

Term PathConditions::merge(HostPath &Into, HostPath Other) {
  HostPath A = Into, B = Other;
  Term OnlyA = Terms.boolean(true), OnlyB = OnlyA;
  while (A != B) {
    bool IsA = Conditions[A].Depth >= Conditions[B].Depth;
    HostPath &Deeper = IsA ? A : B;
    Term &Only = IsA ? OnlyA : OnlyB;
    Only = Terms.both(Conditions[Deeper].Holds, Only);
    Deeper = Conditions[Deeper].Parent;
    Steps.add();
  }
  Into = extend(A, Terms.either(OnlyA, OnlyB));
  // The paths exclude each other, so either condition tells them apart.
  bool PrefersB =
      !Terms.valueOf(OnlyB) &&
      (Terms.valueOf(OnlyA) || Terms[OnlyB].Depth < Terms[OnlyA].Depth);
  return PrefersB ? Terms.negate(OnlyB) : OnlyA;
}

Term PathConditions::choose(Term Condition, Term A, Term B) {
  return Terms.select(Condition, A, Values.retype(B, Terms[A].Ty));
}

void PathConditions::collectTargets(HostPath Where, Term Pointer, Target SoFar,
                                    Targets &Found) {
  const TermNode N = Terms[Pointer];
  if (Found.size() > MaxTargets)
    return;
  if (N.Kind == Op::If) {
    Term When = SoFar.When;
    std::optional<bool> Holds = decided(Where, N.A);
    // Following a pointer says that it is not null.
    if (Terms[N.A].Kind == Op::Input && Terms.inputOf(N.A).IsPresence &&
        Terms.valueOf(N.C) && !objectAt(*Terms.valueOf(N.C)))
      Holds = true;
    if (Holds)
      return collectTargets(Where, *Holds ? N.B : N.C, SoFar, Found);
    SoFar.When = Terms.both(When, N.A);
    collectTargets(Where, N.B, SoFar, Found);
    SoFar.When = Terms.both(When, Terms.negate(N.A));
    return collectTargets(Where, N.C, SoFar, Found);
  }
  if (N.Kind == Op::Cast)
    return collectTargets(Where, N.A, SoFar, Found);
  if (N.Kind == Op::Add) {
    Term Step = Terms.cast(Type::U64, N.B);
    if (std::optional<int64_t> Bytes = Terms.valueOf(Step))
      SoFar.Address += uint64_t(*Bytes);
    else
      SoFar.Offset =
          SoFar.Offset ? Terms.binary(Op::Add, SoFar.Offset, Step) : Step;
    return collectTargets(Where, N.A, SoFar, Found);
  }
  SoFar.Address = N.Kind == Op::Const ? SoFar.Address + uint64_t(N.Payload) : 0;
  Found.push_back(SoFar);
}

Targets PathConditions::targetsOf(HostPath Where, Term Pointer) {
  Targets Found;
  collectTargets(Where, Pointer, {Terms.boolean(true), 0, {}}, Found);
  if (Found.size() > MaxTargets)
    Found.clear();
  llvm::erase_if(Found, [](const Target &T) {
    return !objectAt(T.Address) || objectAt(T.Address) > LastObject;
  });
  return Found;
}

} // namespace smemlint
