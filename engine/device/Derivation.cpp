#include "engine/device/Derivation.h"
#include "engine/ir/Fold.h"
#include "llvm/ADT/STLExtras.h"

namespace smemlint {

using ir::Op;

/// A value that takes more operations than this is a root of its own.
constexpr unsigned MaxDerivationSize = 512;
/// Roots are tried this far from 0, as often at random, and a little way around
/// each value that a demand suggests.
constexpr int64_t SearchRadius = MaxBlockThreads, SuggestionRadius = 40;

struct Derivation : llvm::RefCountedBase<Derivation> {
  /// A binary operation, Cast or If.
  Op Kind;
  ir::Type Ty;
  unsigned Size;
  LaneValue A, B;
  /// Of the result. A value that has since had known numbers added to it still
  /// has this derivation; one with another symbol does not.
  Column Base, Symbol;
  Column Root;
  /// For If.
  GuardRef When = nullptr;
  const Guard *Common = nullptr;
};

void retainDerivation(const Derivation &How) { How.Retain(); }
void releaseDerivation(const Derivation &How) { How.Release(); }

static const Derivation *derivationOf(const LaneValue &Value) {
  const Derivation *How = Value.Derived.How.get();
  return How && How->Symbol == Value.Symbol ? How : nullptr;
}

static unsigned sizeOf(const LaneValue &Value) {
  const Derivation *How = derivationOf(Value);
  return How ? How->Size : 1;
}

static const Column &rootOf(const LaneValue &Value) {
  const Derivation *How = derivationOf(Value);
  return How ? How->Root : Value.Symbol;
}

namespace {

/// What the parts of a new derivation have in common.
struct Parts {
  bool add(const LaneValue &Part) {
    if (Part.isKnown())
      return true;
    Size += sizeOf(Part);
    Root = Root ? Root : &rootOf(Part);
    return Size <= MaxDerivationSize && *Root == rootOf(Part);
  }

  bool add(const Guard *Last, const Guard *Common) {
    for (; Last != Common; Last = Last->Parent.get()) {
      if (!Last->Paths.empty())
        return ++Size <= MaxDerivationSize &&
               llvm::all_of(Last->Paths, [&](const auto &Path) {
                 return add(Path.first.get(), Common);
               });
      if (!add(Last->Condition))
        return false;
    }
    return true;
  }

  Derivation *attach(LaneValue &Result, Op Kind, ir::Type Ty,
                     const LaneValue &A, const LaneValue &B) const {
    auto *How = new Derivation;
    How->Kind = Kind;
    How->Ty = Ty;
    How->Size = Size;
    How->A = A;
    How->B = B;
    How->Base = Result.Base;
    How->Symbol = Result.Symbol;
    How->Root = *Root;
    Result.Derived.How = How;
    return How;
  }

  const Column *Root = nullptr;
  unsigned Size = 1;
};

/// One lane's values, for one value of their root.
struct Evaluator {
  std::optional<int64_t> valueOf(const LaneValue &Value) const {
    if (!Value.Symbol[Lane])
      return Value.Base[Lane];
    const Derivation *How = derivationOf(Value);
    std::optional<int64_t> Own = How ? apply(*How) : Root;
    if (!Own)
      return std::nullopt;
    return uint64_t(*Own) + Value.Base[Lane] - (How ? How->Base[Lane] : 0);
  }

  std::optional<int64_t> apply(const Derivation &How) const {
    if (How.Kind == Op::If)
      return valueOf(passes(How.When.get(), How.Common) ? How.A : How.B);
    std::optional<int64_t> A = valueOf(How.A), B = valueOf(How.B);
    if (!A || !B)
      return std::nullopt;
    A = ir::normalize(How.Ty, *A);
    if (How.Kind == Op::Cast)
      return A;
    return ir::foldBinary(How.Kind, How.Ty, *A, ir::normalize(How.Ty, *B));
  }

  bool passes(const Guard *Last, const Guard *Common) const {
    for (; Last != Common; Last = Last->Parent.get()) {
      if (!Last->Lanes.has(Lane))
        continue;
      if (!Last->Paths.empty())
        return llvm::any_of(Last->Paths, [&](const auto &Path) {
          return Path.second.has(Lane) && passes(Path.first.get(), Common);
        });
      if ((valueOf(Last->Condition) != 0) != Last->IsTaken)
        return false;
    }
    return true;
  }

  unsigned Lane;
  int64_t Root;
};

} // namespace

void derive(LaneValue &Result, Op Kind, ir::Type Ty, const LaneValue &A,
            const LaneValue &B) {
  if (Result.isKnown() || ir::isFloat(Ty))
    return;
  // A known number that is added to an unknown leaves its symbol as it is.
  bool Adds = Kind == Op::Add || (Kind == Op::Sub && B.isKnown());
  if (Adds && (A.isKnown() || B.isKnown()))
    Result.Derived = (A.isKnown() ? B : A).Derived;
  else if (Parts Of; Of.add(A) && Of.add(B) && Of.Root)
    Of.attach(Result, Kind, Ty, A, B);
}

void deriveChoice(LaneValue &Result, const Guard *When, const Guard *Common,
                  const LaneValue &A, const LaneValue &B) {
  Parts Of;
  if (!Of.add(A) || !Of.add(B) || !Of.add(When, Common) || !Of.Root)
    return;
  Derivation *How = Of.attach(Result, Op::If, ir::Type::I64, A, B);
  How->When = When;
  How->Common = Common;
}

/// The root that would meet \p Wanted if its value were linear in the root.
static int64_t suggestion(const Demand &Wanted) {
  const LaneValue &Value = *Wanted.Value;
  const Derivation *How = derivationOf(Value);
  auto Excess = [&](int64_t Root) -> uint64_t {
    Evaluator At = {Wanted.Lane, Root};
    if (How && ir::isComparison(How->Kind))
      return uint64_t(At.valueOf(How->A).value_or(0)) -
             At.valueOf(How->B).value_or(0);
    return uint64_t(At.valueOf(Value).value_or(0)) - Wanted.Target;
  };
  int64_t Rise = Excess(SearchRadius) - Excess(0);
  return ir::foldBinary(Op::Div, ir::Type::I64, -Excess(0) * SearchRadius, Rise)
      .value_or(0);
}

/// \p Demands all have one root.
static bool findRoot(llvm::ArrayRef<Demand> Demands, unsigned &StepsLeft) {
  auto Meets = [&](int64_t Root) {
    if (!StepsLeft)
      return false;
    return llvm::all_of(Demands, [&](const Demand &Wanted) {
      StepsLeft -= std::min(StepsLeft, sizeOf(*Wanted.Value));
      std::optional<int64_t> Value =
          Evaluator{Wanted.Lane, Root}.valueOf(*Wanted.Value);
      return Value && (*Value == Wanted.Target) == Wanted.Equals;
    });
  };
  auto MeetsNear = [&](uint64_t Centre, int64_t Radius) {
    for (int64_t Step = 0; Step <= Radius && StepsLeft; ++Step)
      if (Meets(Centre + Step) || Meets(Centre - Step - 1))
        return true;
    return false;
  };
  for (const Demand &Wanted : Demands)
    if (MeetsNear(suggestion(Wanted), SuggestionRadius))
      return true;
  for (int64_t I = 0; I < SearchRadius && StepsLeft; ++I)
    if (Meets(symbolOf(I) >> 33) || Meets(I) || Meets(-I))
      return true;
  return false;
}

bool canMeet(llvm::ArrayRef<Demand> Demands, unsigned &StepsLeft) {
  llvm::SmallVector<Demand, 8> Left(Demands);
  auto RootOf = [](const Demand &Wanted) {
    return rootOf(*Wanted.Value)[Wanted.Lane];
  };
  while (!Left.empty()) {
    int64_t Root = RootOf(Left.front());
    auto *Others =
        std::partition(Left.begin(), Left.end(), [&](const Demand &Wanted) {
          return RootOf(Wanted) == Root;
        });
    llvm::ArrayRef<Demand> Group(Left.begin(), Others);
    // The author would not have written a test that can never hold.
    bool IsOneTest =
        !Group[0].Target && llvm::all_of(Group, [&](const Demand &Wanted) {
          return Wanted.Value->identity(Wanted.Lane) ==
                 Group[0].Value->identity(Group[0].Lane);
        });
    if (!IsOneTest && !findRoot(Group, StepsLeft))
      return false;
    Left.erase(Left.begin(), Others);
  }
  return true;
}

} // namespace smemlint
