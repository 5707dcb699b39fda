// A block's loops. A long one runs its first and last trips only.

#include "engine/device/Executor.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace smemlint {

using ir::Node;

/// Trips run before any are skipped; enough for a ring of three stages to come
/// round. Steps between trips are measured on the last of them.
constexpr unsigned MinTrips = 4;
/// A loop runs on until it has cost this much: more if it touches shared
/// memory, and more again if its end cannot be foreseen.
constexpr uint64_t PlainLoopWork = 100'000, SharedLoopWork = 1'000'000,
                   UnforeseenLoopWork = 8'000'000;
constexpr unsigned MaxTrips = 1100;
/// Trips whose condition is unknown: the second shows what the back edge does.
constexpr unsigned MaxUnsureTrips = 2, MaxUnsureExits = 8;
constexpr unsigned LastTripsRun = 2;
/// Of the stages in a ring of buffers.
constexpr unsigned MaxPeriod = 4;
constexpr int64_t MaxTripsSkipped = int64_t(1) << 40;

struct Executor::LoopRun {
  const Node &Loop;
  const LoopFacts &Facts;
  uint32_t FirstTime;
  unsigned FirstSyncs;
  /// The threads that have left.
  State Left = {};
  struct Head {
    /// By position in LoopFacts::Assigned.
    std::vector<LaneValue> Registers;
    Memory<LaneValue> Objects;
  };
  /// The starts of the last trips, latest first.
  std::deque<Head> Heads = {};
  Memory<LaneValue> Before = {};
};

/// Accounts for what trips that are not run would do to shared memory.
void Executor::passOverTrips(const LoopRun &Loop) {
  Shared.clobberChangedSince(Loop.FirstTime);
  if (llvm::any_of(Loop.Facts.Writers,
                   [&](const Node *N) { return !Executed.contains(N); }))
    Shared.clobberAll();
  // The trips on either side of the gap were never neighbours.
  if (Syncs != Loop.FirstSyncs)
    handOff();
}

/// If \p Past, latest first, goes round in a cycle: its value \p Trips later.
static const LaneValue *inCycle(llvm::ArrayRef<const LaneValue *> Past,
                                int64_t Trips) {
  if (!llvm::all_of(Past,
                    [](const LaneValue *V) { return V && *V && V->isKnown(); }))
    return nullptr;
  auto AreEqual = [](const LaneValue *A, const LaneValue *B) {
    return A->Base == B->Base;
  };
  for (unsigned Period = 1; Period <= MaxPeriod && Period + 2 <= Past.size();
       ++Period)
    if (llvm::equal(Past.drop_front(Period), Past.drop_back(Period), AreEqual))
      // A value that has stayed the same so far may yet change.
      return Period == 1 ? nullptr : Past[(Period - Trips % Period) % Period];
  return nullptr;
}

/// Keeps track of a stage or a pair of swapped pointers over skipped \p Trips.
void Executor::restoreCycles(const LoopRun &Loop, int64_t Trips) {
  auto Predict = [&](auto ValueAt) {
    return inCycle(llvm::map_to_vector(Loop.Heads, ValueAt), Trips);
  };
  for (auto [I, Register] : llvm::enumerate(Loop.Facts.Assigned))
    if (const LaneValue *Next =
            Predict([&](const LoopRun::Head &At) { return &At.Registers[I]; }))
      Now.Registers[Register] = *Next;
  for (const auto &[Id, Latest] : Loop.Heads[0].Objects.entries()) {
    if (Latest == Loop.Heads[1].Objects.find(Id))
      continue;
    for (const Cell &C : Latest->cells())
      if (const LaneValue *Next = Predict([&](const LoopRun::Head &At) {
            const Contents<LaneValue> *Held = At.Objects.find(Id);
            return Held ? Held->scalarAt(C.Begin, C.End) : nullptr;
          }))
        writeCell(Id, {C.Begin, C.End, *Next, false});
  }
}

bool Executor::skipTrips(LoopRun &Loop) {
  const LoopFacts &Facts = Loop.Facts;
  if (!Facts.HasOrderedCondition || Facts.HasOtherExit)
    return false;
  State Saved = Now;
  blurLoop(Facts, Loop.Before);
  const State Blurred = Now;

  // The registers that moved by the same known step on the last two trips.
  std::vector<std::pair<uint32_t, Column>> Strides;
  for (auto [I, Register] : llvm::enumerate(Facts.Assigned)) {
    if (!llvm::is_contained(Facts.Additive, Register))
      continue;
    const LaneValue &A = Loop.Heads[2].Registers[I],
                    &B = Loop.Heads[1].Registers[I],
                    &C = Loop.Heads[0].Registers[I];
    Column Stride = C.Base.plus(B.Base, -1, NumLanes);
    auto Differs = [&](unsigned L) {
      return A.Symbol[L] != C.Symbol[L] || B.Symbol[L] != C.Symbol[L] ||
             uint64_t(B.Base[L]) - A.Base[L] != uint64_t(Stride[L]);
    };
    if (A && !lanes().filter(Differs).any())
      Strides.emplace_back(Register, std::move(Stride));
  }
  auto Advance = [&](int64_t Trips) {
    Now = Blurred;
    for (const auto &[Register, Stride] : Strides) {
      Now.Registers[Register] = Saved.Registers[Register];
      Now.Registers[Register].Base =
          Saved.Registers[Register].Base.plus(Stride, Trips, NumLanes);
    }
  };
  bool IsForeseen = true;
  uint32_t Time = Shared.Log.now();
  auto RunsOn = [&](int64_t Trips) {
    Advance(Trips);
    uint32_t Guards = NextGuard;
    branch(operand(Loop.Loop, 0));
    IsForeseen &= NextGuard == Guards && Shared.Log.now() == Time;
    return IsForeseen && Now.IsLive;
  };
  int64_t Low = 0, High = 1;
  while (High < MaxTripsSkipped && RunsOn(High))
    Low = std::exchange(High, 2 * High);
  while (IsForeseen && High - Low > 1)
    (RunsOn((Low + High) / 2) ? Low : High) = (Low + High) / 2;
  if (!IsForeseen || High >= MaxTripsSkipped || High <= 2 * LastTripsRun) {
    Now = std::move(Saved);
    return IsForeseen && High <= 2 * LastTripsRun;
  }

  // Threads that end sooner leave on a trip that is not known.
  Advance(High - LastTripsRun - 1);
  State Early = branch(operand(Loop.Loop, 0));
  if (Now.IsLive && Facts.RunsWholeTrips)
    restoreCycles(Loop, High - LastTripsRun - 1);
  if (Early.IsLive)
    for (const auto &[Register, Stride] : Strides)
      Early.Registers[Register] = Math.hashed(
          ++NextSymbol, Early.Registers[Register], fresh(Source::Chosen));
  join(Loop.Left, std::move(Early));
  passOverTrips(Loop);
  return true;
}

void Executor::evalLoop(const Node &N) {
  LoopRun Loop = {N, Top->Facts->loop(N), Shared.Log.now(), Syncs};
  const LoopFacts &Facts = Loop.Facts;
  if (Facts.Spins) {
    handOff();
    Shared.Races.noteLock();
  }
  Entry Start = enter();
  uint64_t FirstWork = work(), FirstActivity = Run.Activity;
  unsigned UnsureTrips = 0, UnsureExits = 0;
  bool HasTriedSkipping = false, IsEnding = false;
  for (unsigned Trip = 0; Now.IsLive; ++Trip) {
    uint64_t Spent = work() - FirstWork;
    if (!HasTriedSkipping) {
      if (Loop.Heads.size() == 2 * MaxPeriod)
        Loop.Heads.pop_back();
      LoopRun::Head &Latest = Loop.Heads.emplace_front();
      for (uint32_t Register : Facts.Assigned)
        Latest.Registers.push_back(Now.Registers[Register]);
      Latest.Objects = Now.Objects;
      uint64_t Allowed =
          Run.Activity == FirstActivity ? PlainLoopWork : SharedLoopWork;
      if (Trip >= MinTrips &&
          (Spent > Allowed || Trip + 2 * LastTripsRun + 2 >= MaxTrips)) {
        HasTriedSkipping = true;
        IsEnding = skipTrips(Loop);
      }
    }
    GuardRef Head = Now.Where.Guards;
    if (Trip || !N.Aux)
      join(Loop.Left, branch(operand(N, 0)));
    if (!Now.IsLive)
      break;
    UnsureTrips += Now.Where.Guards != Head;
    bool IsEndless =
        operand(N, 0).Kind == ir::Op::Const || !Facts.HasOrderedCondition;
    bool IsSpent = HasTriedSkipping && !IsEnding && !Facts.IsGeometric &&
                   Spent > UnforeseenLoopWork;
    if (UnsureTrips > MaxUnsureTrips ||
        UnsureExits > (IsEndless ? MaxUnsureTrips : MaxUnsureExits) ||
        IsSpent || Trip >= MaxTrips || (Facts.Spins && Trip > MaxUnsureTrips)) {
      Run.HasCutSharedLoop |= Run.Activity != FirstActivity;
      blurLoop(Facts, Loop.Before);
      passOverTrips(Loop);
      join(Loop.Left, take());
      break;
    }
    Head = Now.Where.Guards;
    Loop.Before = Now.Objects;
    evalArm(operand(N, 1));
    evalOperand(N, 2);
    UnsureExits += Now.IsLive && Now.Where.Guards != Head;
  }
  Now = std::move(Loop.Left);
  leave(Start);
  if (Facts.Spins) {
    handOff();
    Shared.Races.noteLock();
  }
}

} // namespace smemlint
