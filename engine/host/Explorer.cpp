// The host's values, paths and loops.

#include "engine/host/Explorer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace smemlint {

using ir::Node;
using ir::Op;
using ir::Type;

constexpr uint64_t MaxEntrySteps = 5'000'000;
/// How far up a path a condition is looked for before splitting on it.
constexpr unsigned MaxConditionsSearched = 96;

constexpr unsigned MaxKnownTrips = 130;
constexpr uint64_t MaxLoopSteps = 3'000;
/// Trips whose condition depends on an input.
constexpr unsigned MaxOpenTrips = 2, MaxOpenGeometricTrips = 32;
/// A loop of launches ends after this many trips that record nothing new.
constexpr unsigned MaxIdleTrips = 12;

Exploration explore(const Program &Linked, const LinkedFunction &Entry,
                    bool IsOutermost, unsigned Arch,
                    llvm::ArrayRef<Assumption> Assumptions) {
  Exploration Result;
  Result.Limits = findArch(Arch);
  Result.Arch = Result.Limits ? Arch : 0;
  if (!Result.Limits)
    Result.Limits = &roomiestArch();
  Explorer(Linked, Assumptions, Result).run(Entry, IsOutermost);
  Result.Terms.freeze();
  return Result;
}

Exploration isolate(const Exploration &Whole, const HostLaunch &Launch) {
  Exploration Part = {
      .Limits = Whole.Limits, .Arch = Whole.Arch, .Launches = {Launch}};
  HostLaunch &Copy = Part.Launches[0];
  std::vector<Term *> Roots = {&Copy.Bytes, &Copy.OptInPlusOne};
  for (llvm::MutableArrayRef<Term> Some :
       {llvm::MutableArrayRef(Copy.Guards),
        llvm::MutableArrayRef<Term>(Copy.Grid),
        llvm::MutableArrayRef<Term>(Copy.Block)})
    llvm::append_range(Roots, llvm::make_pointer_range(Some));
  for (HostArgument &Argument : Copy.Arguments)
    for (auto &[Offset, Field] : Argument.Fields)
      Roots.push_back(&Field);
  if (Copy.Attempt)
    Roots.push_back(&Copy.Attempt->Value);
  Part.Terms.import(Whole.Terms, Roots);
  return Part;
}

Term conditionOf(TermPool &Terms, const Assumption &Fact, Term Value) {
  Value = Terms.cast(Type::I64, Value);
  if (Fact.Modulus)
    Value =
        Terms.binary(Op::Rem, Value, Terms.constant(Type::I64, Fact.Modulus));
  return Terms.binary(Fact.Relation, Value,
                      Terms.constant(Type::I64, Fact.Value));
}

void Explorer::run(const LinkedFunction &Entry, bool IsOutermost) {
  StartsAtMain = Entry.IR->IsMain;
  Deadline = MaxEntrySteps;
  Now.IsLive = true;
  Now.Where = 0;
  if (!Entry.IR->IsInitializer)
    for (const LinkedFunction *Initializer : Entry.Unit->Initializers)
      initializeVariables(*Initializer);
  std::vector<Term> Arguments;
  for (const ir::Param &Param : Entry.IR->Params) {
    Arguments.push_back(unknown(Param.Ty, {}));
    name(Arguments.back(), Entry.text(Param.Name));
  }
  StepsSpentIn[&Entry] = 0;
  call(Entry, Arguments, nullptr);
  finishLaunches(IsOutermost);
  Result.Deferred.assign(Deferred.begin(), Deferred.end());
}

Term Explorer::unknown(Type Ty, HostInput Description) {
  if (Ty == Type::Void)
    return {};
  if (Ty != Type::Ptr || NextOpenObject == LastObject)
    return Terms.input(Ty, Description);
  ObjectId Pointee = NextOpenObject++;
  if (Description.IsLost) {
    LostObjects.insert(Pointee);
    Aliases.insert(Pointee);
  }
  return Terms.select(Terms.input(Type::Bool, {.IsLost = Description.IsLost,
                                               .IsPresence = true}),
                      Terms.constant(Ty, addressOf(Pointee)),
                      Terms.constant(Ty, 0));
}

/// An operand's value, which is unknown if it has none.
Term Explorer::value(const Node &N, unsigned I) {
  Term Value = evalOperand(N, I);
  Type Ty = operand(N, I).Ty;
  return Value ? Value : unset(Ty == Type::Void ? Type::I32 : Ty);
}

void Explorer::name(Term Value, llvm::StringRef Name) {
  if (Name.empty() || !Value || Terms.valueOf(Value))
    return;
  for (const Assumption &Fact : Assumptions)
    if (Fact.Name == Name && Terms[Value].Ty != Type::Ptr)
      assume(conditionOf(Terms, Fact, Value));
  while (Terms[Value].Kind == Op::Cast)
    Value = Terms[Value].A;
  if (Terms[Value].Kind != Op::Input)
    return;
  HostInput &Input = Terms.inputOf(Value);
  if (!std::exchange(Input.IsNamedByVariable, true))
    Input.Name = Name;
}

Term Explorer::assign(const Node &N) {
  Term Value = value(N, 0);
  if (Now.IsLive) {
    Now.Registers[N.Imm] = Value;
    name(Value, function().text(N.Text));
  }
  return Value;
}

Term Explorer::evalOp(const Node &N) {
  if (Steps > Deadline) {
    Now.IsLive = false;
    return {};
  }
  if (ir::isBinary(N.Kind)) {
    Term A = value(N, 0);
    return Terms.binary(N.Kind, A, value(N, 1));
  }
  switch (N.Kind) {
  case Op::Const:
    return Terms.constant(N.Ty, N.Imm);
  case Op::Set:
    return assign(N);
  case Op::Local:
    return Terms.constant(Type::Ptr, addressOf(Top->FirstLocal + N.Imm));
  case Op::Global:
    return Terms.constant(Type::Ptr,
                          addressOf(function().Unit->Globals[N.Imm]->Object));
  case Op::Function:
    return Terms.constant(
        Type::Ptr,
        addressOf(function().Unit->Functions[N.Imm]->Original->Object));
  case Op::Name:
    return evalOperand(N, 0);
  case Op::Opaque: {
    std::vector<uint64_t> Key = {uint64_t(N.Imm)};
    for (Term Operand : evalOperands(N))
      Key.push_back(Operand.Id);
    return pureResult(std::move(Key), N.Ty, {.IsLost = true});
  }
  case Op::Input:
    return unknown(N.Ty, {.Name = function().text(N.Text)});
  case Op::Cast:
    return Terms.cast(N.Ty, value(N, 0));
  case Op::Not:
    return Terms.negate(Terms.cast(Type::Bool, value(N, 0)));
  case Op::Math: {
    Term A = value(N, 0);
    return Terms.math(ir::MathFn(N.Imm), N.Ty, A,
                      N.NumOperands > 1 ? value(N, 1) : A);
  }
  case Op::Load:
    return load(value(N, 0), N.Ty, N.Aux & ir::BitField);
  case Op::Store: {
    Term Stored = value(N, 1);
    store(N, value(N, 0), Stored);
    if (const Node &To = operand(N, 0); To.Kind == Op::Local)
      name(Stored, function().text(function().IR->Locals[To.Imm].Name));
    else if (To.Kind == Op::Global)
      name(Stored, function().Unit->Globals[To.Imm]->name());
    return Stored;
  }
  case Op::Copy:
  case Op::Fill: {
    Term To = value(N, 0), From = value(N, 1), Bytes = value(N, 2);
    N.Kind == Op::Copy ? copy(To, From, Bytes) : fill(To, From, Bytes);
    return {};
  }
  case Op::Havoc: {
    Term Pointer = value(N, 0);
    forget(Pointer, Terms.valueOf(value(N, 1)).value_or(0), {});
    return {};
  }
  case Op::Loop:
    evalLoop(N);
    return {};
  case Op::Exit:
    noteExit();
    Now.IsLive = false;
    ++Departures;
    return {};
  case Op::Call:
    return evalCall(N);
  case Op::Launch:
    return evalLaunch(N);
  case Op::SetAttribute:
    return evalSetAttribute(N);
  case Op::Refuses:
    return evalRefuses(N);
  case Op::Allocate:
    if (NextOpenObject == LastObject)
      return unset(Type::Ptr);
    LostObjects.insert(NextOpenObject);
    return Terms.constant(Type::Ptr, addressOf(NextOpenObject++));
  case Op::IfFixed: {
    Term Value = value(N, 0);
    return Terms[Value].ConstantLeaves
               ? Value
               : pureResult({~2ULL, Value.Id}, N.Ty, {.IsLost = true});
  }
  case Op::Property:
  case Op::StaticBytes:
  case Op::AllowedBytes:
    return evalProperty(N);
  default:
    return evalUnmodelled(N);
  }
}

Term Explorer::evalUnmodelled(const Node &N) {
  uint16_t Effects = N.Kind == Op::Unmodelled ? N.Aux : 0;
  for (Term Operand : evalOperands(N))
    if (Operand && Terms[Operand].Ty == Type::Ptr && (Effects & ir::MayStore))
      forget(Operand, 0, {.IsLost = true});
  HasLostGuard |= (Effects & ir::MayDivert) != 0;
  MayRecover |= (Effects & ir::MayRecover) != 0;
  return unset(N.Ty);
}

HostPath Explorer::extend(HostPath From, Term Holds) {
  if (Terms.valueOf(Holds).value_or(0))
    return From;
  if (const TermNode N = Terms[Holds]; N.Kind == Op::And)
    return extend(extend(From, N.A), N.B);
  Conditions.push_back({From, Conditions[From].Depth + 1, Holds});
  return Conditions.size() - 1;
}

void Explorer::assume(Term Holds) {
  Now.Where = extend(Now.Where, Holds);
  // As if the other side had exited, so that no merge drops the condition.
  ++Departures;
}

std::optional<bool> Explorer::decided(HostPath Where, Term Tested) const {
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

BranchOutcome Explorer::split(Term Tested, const Node &, HostPath &Taken,
                              HostPath &NotTaken) {
  Tested = Tested ? Terms.cast(Type::Bool, Tested) : unset(Type::Bool);
  if (std::optional<int64_t> Holds = Terms.valueOf(Tested))
    return *Holds ? BranchOutcome::Taken : BranchOutcome::NotTaken;
  if (std::optional<bool> Holds = decided(Taken, Tested))
    return *Holds ? BranchOutcome::Taken : BranchOutcome::NotTaken;
  NotTaken = extend(Taken, Terms.negate(Tested));
  Taken = extend(Taken, Tested);
  return BranchOutcome::Both;
}

Term Explorer::mergePaths(HostPath &Into, HostPath Other) {
  HostPath A = Into, B = Other;
  Term OnlyA = boolean(true), OnlyB = OnlyA;
  while (A != B) {
    bool IsA = Conditions[A].Depth >= Conditions[B].Depth;
    HostPath &Deeper = IsA ? A : B;
    Term &Only = IsA ? OnlyA : OnlyB;
    Only = Terms.both(Conditions[Deeper].Holds, Only);
    Deeper = Conditions[Deeper].Parent;
    ++Steps;
  }
  Into = extend(A, Terms.either(OnlyA, OnlyB));
  // The paths exclude each other, so either condition tells them apart.
  bool PrefersB =
      !Terms.valueOf(OnlyB) &&
      (Terms.valueOf(OnlyA) || Terms[OnlyB].Depth < Terms[OnlyA].Depth);
  return PrefersB ? Terms.negate(OnlyB) : OnlyA;
}

Term Explorer::choose(Term Condition, Term A, Term B) {
  return Terms.select(Condition, A, retype(B, Terms[A].Ty));
}

Term Explorer::pureResult(std::vector<uint64_t> Key, Type Ty,
                          HostInput Description) {
  Key.push_back(uint64_t(Ty));
  Term &Known = PureResults[std::move(Key)];
  if (!Known)
    Known = unknown(Ty, Description);
  return Known;
}

/// A late trip may write what the first ones did not. So one more is run, on
/// values that could be any trip's, and what it changes is forgotten too.
void Explorer::probeTrip(const Node &Loop) {
  if (!Top->Facts->loop(Loop).MayChangeMemory)
    return;
  State Start = Now;
  llvm::SaveAndRestore Probing(IsProbing, true);
  llvm::SaveAndRestore Jumps(Top->Arrivals);
  llvm::SaveAndRestore Count(Departures);
  evalArm(operand(Loop, 1));
  // A trip that writes and then breaks off counts as well.
  for (auto [Old, New] : llvm::zip(Jumps.get(), Top->Arrivals))
    if (New.second > Old.second)
      join(Now, New.first);
  if (Now.IsLive) {
    blurChanges(Start.Objects);
    Start.Objects = Now.Objects;
  }
  Now = std::move(Start);
}

void Explorer::evalLoop(const Node &N) {
  const LoopFacts &Facts = Top->Facts->loop(N);
  Entry Start = enter();
  State Left;
  Memory<Term> Before = Now.Objects;
  uint64_t FirstStep = Steps;
  unsigned OpenTrips = 0, IdleTrips = 0;
  for (unsigned Trip = 0; Now.IsLive; ++Trip) {
    HostPath Head = Now.Where;
    if (Trip || !N.Aux)
      join(Left, branch(operand(N, 0)));
    if (!Now.IsLive)
      break;
    bool IsSpent = Facts.ReachesLaunch ? IdleTrips >= MaxIdleTrips
                                       : Trip > 2 && !Facts.IsGeometric &&
                                             Steps - FirstStep > MaxLoopSteps;
    if (IsSpent || Trip >= MaxKnownTrips ||
        OpenTrips >=
            (Facts.IsGeometric ? MaxOpenGeometricTrips : MaxOpenTrips)) {
      blurLoop(Facts, Before);
      probeTrip(N);
      join(Left, take());
      break;
    }
    bool IsOpen = Now.Where != Head;
    unsigned Departed = Departures;
    size_t Recorded = Result.Launches.size();
    Before = Now.Objects;
    evalArm(operand(N, 1));
    evalOperand(N, 2);
    // `while (true)` leaves through a `break` that an input decides.
    OpenTrips +=
        IsOpen || (operand(N, 0).Kind == Op::Const && Departures != Departed);
    IdleTrips = Result.Launches.size() == Recorded ? IdleTrips + 1 : 0;
  }
  Now = std::move(Left);
  leave(Start);
}

} // namespace smemlint
