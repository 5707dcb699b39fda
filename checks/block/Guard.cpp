#include "checks/block/Guard.h"
#include "checks/ir/Fold.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace smemlint {

using ir::Op;

GuardRef makeGuard(GuardRef Parent, uint32_t Serial, const LaneMask &Lanes,
                   const LaneValue &Condition, bool IsTaken, Place Where) {
  bool IsShared = Condition.isSameIn(Lanes);
  uint8_t Traits = IsShared ? Switches : Varies;
  if (Condition.Facts && Condition.Facts->Test) {
    Op Relation = Condition.Facts->Test->Relation;
    if (ir::isOrdering(Relation))
      Traits = (Traits & Varies) | Bounds;
    else if (!IsShared && (Relation == Op::Eq) == IsTaken)
      Traits |= Elects;
  }
  if (!IsShared && Condition.From >= Source::Chosen)
    Traits |= Elects;
  if (Condition.From == Source::Lost)
    Traits |= IsLost;
  auto *Made = new Guard;
  Made->Depth = Parent ? Parent->Depth + 1 : 1;
  Made->Parent = std::move(Parent);
  Made->Serial = Serial;
  Made->Lanes = Lanes;
  Made->Condition = Condition;
  Made->IsTaken = IsTaken;
  Made->Traits = Traits;
  Made->Where = Where;
  return Made;
}

uint8_t traitsOf(const Guard *Last, unsigned Lane) {
  uint8_t Traits = 0;
  for (; Last; Last = Last->Parent.get())
    if (Last->Lanes.has(Lane))
      Traits |= Last->Traits;
  return Traits;
}

bool includesGuard(const Guard *Last, uint32_t Serial) {
  while (Last && Last->Serial > Serial)
    Last = Last->Parent.get();
  return (Last ? Last->Serial : 0) == Serial;
}

namespace {

/// What the guards seen so far leave for one unknown.
struct Interval {
  int64_t Symbol;
  int64_t Low = INT64_MIN / 2, High = INT64_MAX / 2;
  llvm::SmallVector<int64_t, 2> Excluded = {};

  void require(Op Relation, int64_t Value) {
    if (Relation == Op::Ne)
      Excluded.push_back(Value);
    if (Relation == Op::Eq || Relation == Op::Ge || Relation == Op::Gt)
      Low = std::max(Low, Value + (Relation == Op::Gt));
    if (Relation == Op::Eq || Relation == Op::Le || Relation == Op::Lt)
      High = std::min(High, Value - (Relation == Op::Lt));
  }
  bool isEmpty() const {
    return Low > High || (Low == High && llvm::is_contained(Excluded, Low));
  }
};

} // namespace

static void collect(const Guard *Last, unsigned Lane,
                    llvm::SmallVectorImpl<Interval> &Known) {
  for (; Last; Last = Last->Parent.get()) {
    const LaneValue &Condition = Last->Condition;
    if (!Condition || !Last->Lanes.has(Lane))
      continue;
    // The guard says `Unknown + Offset Relation 0`.
    Op Relation = Op::Ne;
    int64_t Symbol = Condition.Symbol[Lane], Offset = Condition.Base[Lane];
    if (Condition.Facts && Condition.Facts->Test) {
      const LaneFacts::Comparison &Test = *Condition.Facts->Test;
      Relation = Test.Relation;
      Symbol = Test.Symbol[Lane];
      Offset = ir::normalize(Test.Ty, Test.Base[Lane]);
    }
    if (!Last->IsTaken)
      Relation = ir::negate(Relation);
    Offset = std::clamp<int64_t>(Offset, INT64_MIN / 4, INT64_MAX / 4);
    if (Symbol < 0) {
      Symbol = -uint64_t(Symbol);
      Offset = -Offset;
      Relation = ir::mirror(Relation);
    }
    auto *It = llvm::find_if(
        Known, [&](const Interval &I) { return I.Symbol == Symbol; });
    (It == Known.end() ? Known.emplace_back(Interval{Symbol}) : *It)
        .require(Relation, -Offset);
  }
}

bool areCompatible(const Guard *A, unsigned LaneA, const Guard *B,
                   unsigned LaneB) {
  llvm::SmallVector<Interval, 8> Known;
  collect(A, LaneA, Known);
  collect(B, LaneB, Known);
  return llvm::none_of(Known, [](const Interval &I) { return I.isEmpty(); });
}

} // namespace smemlint
