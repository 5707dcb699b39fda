// The host's calls: those that are followed, and what the others may do.

#include "engine/host/Explorer.h"

namespace smemlint {

using ir::Node;
using ir::Type;

/// After this many steps, functions that launch are explored by themselves.
/// A template waits longer, since its caller picked it to fit the arguments.
constexpr uint64_t DeferAfterSteps = 400'000,
                   DeferTemplateAfterSteps = 3'000'000;
/// For one call of a function that launches nothing.
constexpr uint64_t MaxHelperSteps = 20'000;
/// A function that has cost this much in all is not entered again.
constexpr uint64_t MaxStepsInOneFunction = 150'000;
constexpr unsigned MaxRecursion = 3;

void Explorer::initializeVariables(const LinkedFunction &Initializer) {
  const State Before = Now;
  StepsSpentIn[&Initializer] = 0;
  call(Initializer, {}, nullptr);
  if (!Now.IsLive)
    Now = Before;
  if (StartsAtMain)
    return;
  // Anywhere but in main, earlier calls may have changed a variable since.
  const Memory<Term> Initial = Now.Objects;
  for (ObjectId Id : llvm::make_first_range(Initial.entries()))
    if (const LinkedGlobal *G = Linked.global(Id);
        G ? !G->IR->IsConstant : Id != OptInObject)
      Now.Objects.release(Id, Id + 1);
}

const LinkedFunction *Explorer::functionAt(Term Pointer) const {
  return Linked.function(objectAt(Terms.valueOf(Pointer).value_or(0)));
}

Term Explorer::evalCall(const Node &N) {
  llvm::SmallVector<Term, 4> Values = evalOperands(N);
  if (!Now.IsLive)
    return {};
  llvm::ArrayRef<Term> Arguments = llvm::ArrayRef(Values).drop_front();
  Targets Callees = Values[0] ? targetsOf(Values[0]) : Targets();
  if (Callees.empty())
    return callUnknown(nullptr, Arguments, N);

  Entry Start = enter();
  State Done;
  Term Merged;
  for (const Target &Callee : Callees) {
    State Rest;
    if (&Callee != &Callees.back()) {
      Rest = Now;
      Rest.Where = extend(Now.Where, Terms.negate(Callee.When));
      Now.Where = extend(Now.Where, Callee.When);
    }
    const LinkedFunction *Fn = Linked.function(objectAt(Callee.Address));
    Term Returned = Fn && Fn->IR->HasBody ? callKnown(*Fn, Arguments, N)
                                          : callUnknown(Fn, Arguments, N);
    join(Done, take(), &Merged, Returned);
    Now = std::move(Rest);
  }
  Now = std::move(Done);
  leave(Start);
  return Merged;
}

Term Explorer::callKnown(const LinkedFunction &Callee,
                         llvm::ArrayRef<Term> Arguments, const Node &N) {
  uint64_t Spent = StepsSpentIn.lookup(&Callee), Before = Steps;
  bool IsTooDeep =
      Top->Depth >= MaxCallDepth || activations(Callee) >= MaxRecursion;
  if (IsTooDeep || TooCostly.contains(&Callee))
    return callUnknown(&Callee, Arguments, N);
  if (Callee.ReachesLaunch && !Callee.IR->InLibrary &&
      (Spent > MaxStepsInOneFunction ||
       Steps > (Callee.name().contains('<') ? DeferTemplateAfterSteps
                                            : DeferAfterSteps))) {
    // A wrapper that is handed its kernel means nothing without its caller.
    bool IsWrapper = llvm::any_of(
        Arguments, [&](Term Argument) { return functionAt(Argument); });
    if (!IsWrapper) {
      if (!Spent)
        Deferred.insert(&Callee);
      return callUnknown(&Callee, Arguments, N);
    }
  }
  for (auto [Param, Argument] : llvm::zip(Callee.IR->Params, Arguments))
    if (!Callee.IR->InLibrary)
      name(Argument, Callee.text(Param.Name));

  // A function pointer or a lambda may lead to a launch where no call does.
  if (Callee.ReachesLaunch || InHelper) {
    Term Returned = call(Callee, Arguments, &N);
    StepsSpentIn[&Callee] += Steps - Before;
    return Returned;
  }
  State Saved = Now;
  unsigned SavedDepartures = Departures;
  uint64_t Outer =
      std::exchange(Deadline, std::min(Deadline, Steps + MaxHelperSteps));
  InHelper = true;
  Term Returned = call(Callee, Arguments, &N);
  InHelper = false;
  if (Steps <= std::exchange(Deadline, Outer))
    return Returned;
  TooCostly.insert(&Callee);
  Now = std::move(Saved);
  Departures = SavedDepartures;
  return callUnknown(&Callee, Arguments, N);
}

/// Whether \p Argument, or what it points to, is made of the program's inputs.
bool Explorer::comesFromOutside(Term Argument) {
  if (!Argument)
    return false;
  if (Terms[Argument].Ty == Type::Ptr)
    Argument = load(Argument, Type::U32);
  return llvm::any_of(Terms.inputsOf(Argument), [&](Term Input) {
    return !Terms.inputOf(Input).IsLost && !Terms.inputOf(Input).IsPresence;
  });
}

HostInput Explorer::describeResult(const LinkedFunction *Callee,
                                   llvm::ArrayRef<Term> Arguments) {
  if (!Callee)
    return {.IsLost = true};
  // What a library makes of values that the program fixes is no input.
  bool IsFixed =
      Callee->IR->InLibrary && StartsAtMain && !Arguments.empty() &&
      llvm::none_of(Arguments, [&](Term T) { return comesFromOutside(T); });
  return {.Name = Callee->name(), .IsLost = IsFixed || Callee->IR->HasBody};
}

void Explorer::forgetThroughArguments(const LinkedFunction *Callee,
                                      llvm::ArrayRef<Term> Arguments,
                                      HostInput Description) {
  bool MayCallBack = !Callee;
  for (auto [I, Argument] : llvm::enumerate(Arguments)) {
    if (!Argument || Terms[Argument].Ty != Type::Ptr)
      continue;
    // A callback is called in ways unknown.
    const LinkedFunction *Callback = functionAt(Argument);
    if (Callback && Callback->ReachesLaunch && !Callback->IR->IsKernel)
      Deferred.insert(Callback);
    if (!Callee || !Callee->IR->IsPure)
      MayCallBack |= forgetBehind(Argument);
    // A method of a second base class reaches the members before that base.
    if (!Callee)
      for (const Target &To : targetsOf(Argument))
        forgetObject(objectAt(To.Address));
    if (!Callee || I >= Callee->IR->Params.size() ||
        Callee->IR->Params[I].MayWrite)
      forget(Argument, 0, Description);
  }
  if (MayCallBack)
    forgetCallbackEffects();
}

/// Equal for two calls whose arguments, and the objects behind them, are equal.
std::vector<uint64_t> Explorer::pureKey(const LinkedFunction &Callee,
                                        llvm::ArrayRef<Term> Arguments) {
  std::vector<uint64_t> Key = {Callee.Object};
  for (auto [Param, Argument] :
       llvm::zip_longest(Callee.IR->Params, Arguments)) {
    Key.push_back(Argument.value_or(Term()).Id);
    if (!Key.back() || Terms[*Argument].Ty != Type::Ptr || !Param ||
        Param->MayWrite)
      continue;
    for (const Target &To : targetsOf(*Argument)) {
      Object Held = contents(objectAt(To.Address));
      Key.push_back(Held->background().Id);
      for (const Cell &C : Held->cells())
        if (C.End > offsetAt(To.Address))
          Key.insert(Key.end(), {uint64_t(C.Begin), C.Held.Id});
    }
  }
  return Key;
}

void Explorer::noteVerdict(Term Subject, Term Verdict) {
  if (std::optional<int64_t> Known = Terms.valueOf(
          Terms[Subject].Ty == Type::Ptr ? load(Subject, Type::I32) : Subject))
    Verdicts.emplace(*Known, Verdict);
}

Term Explorer::callUnknown(const LinkedFunction *Callee,
                           llvm::ArrayRef<Term> Arguments, const Node &N) {
  HostInput Description = describeResult(Callee, Arguments);
  if (Callee && Callee->IR->HasBody)
    forgetGlobalsOf(*Callee);
  forgetThroughArguments(Callee, Arguments, Description);
  Term Returned =
      Callee && Callee->IR->IsPure
          ? pureResult(pureKey(*Callee, Arguments), N.Ty, Description)
          : unknown(N.Ty, Description);
  if (Returned && Description.IsLost && !Arguments.empty() && Arguments.back())
    noteVerdict(Arguments.back(), Returned);
  return Returned;
}

} // namespace smemlint
