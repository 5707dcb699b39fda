#include "engine/host/HostCalls.h"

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

void HostCalls::runEntry(const LinkedFunction &Entry,
                         llvm::ArrayRef<Term> Arguments) {
  StepsSpentIn[&Entry] = 0;
  Flow.call(Entry, Arguments, nullptr);
}

Term HostCalls::call(const Node &N) {
  llvm::SmallVector<Term, 4> Operands = Flow.evalOperands(N);
  if (!Flow.isLive())
    return {};
  llvm::ArrayRef<Term> Arguments = llvm::ArrayRef(Operands).drop_front();
  Targets Callees = Operands[0] ? Host.targetsOf(Operands[0]) : Targets();
  if (Callees.empty())
    return callUnknown(nullptr, Arguments, N);

  HostFlow::Entry Start = Flow.enter();
  HostFlow::State Done;
  Term Merged;
  for (const Target &Callee : Callees) {
    HostFlow::State Rest;
    if (&Callee != &Callees.back()) {
      Rest = Flow.state();
      HostFlow::State Chosen = Rest;
      Rest.Where = Host.paths().extend(Flow.path(), Terms.negate(Callee.When));
      Chosen.Where = Host.paths().extend(Flow.path(), Callee.When);
      Flow.resume(std::move(Chosen));
    }
    const LinkedFunction *Fn =
        Host.program().function(objectAt(Callee.Address));
    Term Returned = Fn && Fn->IR->HasBody ? callKnown(*Fn, Arguments, N)
                                          : callUnknown(Fn, Arguments, N);
    Flow.join(Done, Flow.suspend(), &Merged, Returned);
    Flow.resume(std::move(Rest));
  }
  Flow.resume(std::move(Done));
  Flow.leave(Start);
  return Merged;
}

Term HostCalls::callKnown(const LinkedFunction &Callee,
                          llvm::ArrayRef<Term> Arguments, const Node &N) {
  uint64_t Spent = StepsSpentIn.lookup(&Callee), Before = Steps.count();
  bool IsTooDeep = Stack.isFull() || Stack.activations(Callee) >= MaxRecursion;
  if (IsTooDeep || TooCostly.contains(&Callee))
    return callUnknown(&Callee, Arguments, N);
  if (Callee.ReachesLaunch && !Callee.IR->InLibrary &&
      (Spent > MaxStepsInOneFunction ||
       Before > (Callee.IR->IsInstantiation ? DeferTemplateAfterSteps
                                            : DeferAfterSteps))) {
    // A wrapper that is handed its kernel means nothing without its caller.
    bool IsWrapper = llvm::any_of(
        Arguments, [&](Term Argument) { return Host.functionAt(Argument); });
    if (!IsWrapper) {
      if (!Spent)
        Deferred.insert(&Callee);
      return callUnknown(&Callee, Arguments, N);
    }
  }
  for (auto [Param, Argument] : llvm::zip(Callee.IR->Params, Arguments))
    if (!Callee.IR->InLibrary)
      Host.name(Argument, Callee.text(Param.Name));

  // A function pointer or a lambda may lead to a launch where no call does.
  if (Callee.ReachesLaunch || InHelper) {
    Term Returned = Flow.call(Callee, Arguments, &N);
    StepsSpentIn[&Callee] += Steps.count() - Before;
    return Returned;
  }
  HostFlow::State Saved = Flow.state();
  HostFlow::Entry Start = Flow.enter();
  uint64_t Outer =
      std::exchange(Deadline, std::min(Deadline, Before + MaxHelperSteps));
  InHelper = true;
  Term Returned = Flow.call(Callee, Arguments, &N);
  InHelper = false;
  if (Steps.count() <= std::exchange(Deadline, Outer))
    return Returned;
  TooCostly.insert(&Callee);
  Flow.resume(std::move(Saved));
  Flow.rewind(Start);
  return callUnknown(&Callee, Arguments, N);
}

/// Whether \p Argument, or what it points to, is made of the program's inputs.
bool HostCalls::comesFromOutside(Term Argument) {
  if (!Argument)
    return false;
  if (Terms[Argument].Ty == Type::Ptr)
    Argument = Store.load(Argument, Type::U32);
  return llvm::any_of(Terms.inputsOf(Argument), [&](Term Input) {
    return !Terms.inputOf(Input).IsLost && !Terms.inputOf(Input).IsPresence;
  });
}

HostInput HostCalls::describeResult(const LinkedFunction *Callee,
                                    llvm::ArrayRef<Term> Arguments) {
  if (!Callee)
    return {.IsLost = true};
  // What a library makes of values that the program fixes is no input.
  bool IsFixed =
      Callee->IR->InLibrary && Host.startsAtMain() && !Arguments.empty() &&
      llvm::none_of(Arguments, [&](Term T) { return comesFromOutside(T); });
  return {.Name = Callee->name(), .IsLost = IsFixed || Callee->IR->HasBody};
}

void HostCalls::havocThroughArguments(const LinkedFunction *Callee,
                                      llvm::ArrayRef<Term> Arguments,
                                      HostInput Description) {
  bool MayCallBack = !Callee;
  for (auto [I, Argument] : llvm::enumerate(Arguments)) {
    if (!Argument || Terms[Argument].Ty != Type::Ptr)
      continue;
    // A callback is called in ways unknown.
    const LinkedFunction *Callback = Host.functionAt(Argument);
    if (Callback && Callback->ReachesLaunch && !Callback->IR->IsKernel)
      Deferred.insert(Callback);
    if (!Callee || !Callee->IR->IsPure)
      MayCallBack |= Unseen.havocBehind(Argument);
    // A method of a second base class reaches the members before that base.
    if (!Callee)
      for (const Target &To : Host.targetsOf(Argument))
        Unseen.havocObject(objectAt(To.Address));
    if (!Callee || I >= Callee->IR->Params.size() ||
        Callee->IR->Params[I].MayWrite)
      Store.havoc(Argument, 0, Description);
  }
  if (MayCallBack)
    Unseen.havocCallbackEffects();
}

/// Equal for two calls whose arguments, and the objects behind them, are equal.
std::vector<uint64_t> HostCalls::pureKey(const LinkedFunction &Callee,
                                         llvm::ArrayRef<Term> Arguments) {
  std::vector<uint64_t> Key = {Callee.Object};
  for (auto [Param, Argument] :
       llvm::zip_longest(Callee.IR->Params, Arguments)) {
    Key.push_back(Argument.value_or(Term()).Id);
    if (!Key.back() || Terms[*Argument].Ty != Type::Ptr || !Param ||
        Param->MayWrite)
      continue;
    for (const Target &To : Host.targetsOf(*Argument)) {
      auto Held = Objects.contents(objectAt(To.Address));
      Key.push_back(Held->background().Id);
      for (const auto &C : Held->cells())
        if (C.End > offsetAt(To.Address))
          Key.insert(Key.end(), {uint64_t(C.Begin), C.Held.Id});
    }
  }
  return Key;
}

Term HostCalls::callUnknown(const LinkedFunction *Callee,
                            llvm::ArrayRef<Term> Arguments, const Node &N) {
  HostInput Description = describeResult(Callee, Arguments);
  if (Callee && Callee->IR->HasBody)
    Unseen.havocGlobalsOf(*Callee);
  havocThroughArguments(Callee, Arguments, Description);
  Term Returned =
      Callee && Callee->IR->IsPure
          ? Values.pureResult(pureKey(*Callee, Arguments), N.Ty, Description)
          : Values.unknown(N.Ty, Description);
  if (Returned && Description.IsLost && !Arguments.empty() && Arguments.back())
    Launches.noteLostAnswer(Arguments.back(), Returned);
  return Returned;
}

} // namespace smemlint
