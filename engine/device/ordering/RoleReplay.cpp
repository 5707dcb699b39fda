#include "engine/device/ordering/RoleReplay.h"
#include <map>

namespace smemlint {
namespace {

constexpr unsigned MaxWarps = MaxBlockThreads / WarpThreads;

class Replay {
public:
  Replay(const AccessLog &Log, uint32_t FirstAccess,
         llvm::ArrayRef<Meeting> Meetings,
         llvm::function_ref<void(Stamp, Stamp)> Unordered)
      : Log(Log), Meetings(Meetings), Unordered(Unordered) {
    for (unsigned W = 0; W < MaxWarps; ++W) {
      Warps[W].NextAccess = FirstAccess;
      Warps[W].Seen[W] = 1;
    }
  }

  bool run() {
    for (bool HasMoved = true; std::exchange(HasMoved, false);)
      for (unsigned W = 0; W < MaxWarps; ++W)
        while (step(W))
          HasMoved = true;
    // A barrier object is often left with arrivals for a phase that never ends.
    return llvm::none_of(
               Barriers,
               [](const auto &Open) { return !Open.second.IsObject; }) &&
           llvm::none_of(Warps, [](const Warp &W) { return W.IsWaiting; });
  }

private:
  using Clock = std::array<uint32_t, MaxWarps>;
  struct Warp {
    uint32_t NextAccess = 0;
    size_t NextMeeting = 0;
    bool IsWaiting = false;
    int64_t Awaited = 0;
    Clock Seen = {};
    /// By barrier: the last phase that it arrived in, once that is complete.
    std::map<int64_t, std::optional<Clock>> Phases;
  };
  struct Barrier {
    int64_t Arrived = 0;
    bool IsObject = false;
    Clock Seen = {};
    std::vector<unsigned> Present;
  };
  /// An access, and its warp's own time then.
  using Visit = std::pair<Stamp, uint32_t>;

  /// Runs the warp up to its next meeting and through it, if it can move.
  bool step(unsigned W) {
    Warp &Own = Warps[W];
    if (Own.IsWaiting)
      return false;
    while (Own.NextMeeting < Meetings.size() &&
           !Meetings[Own.NextMeeting].Lanes.warp(W))
      ++Own.NextMeeting;
    bool IsLast = Own.NextMeeting == Meetings.size();
    for (uint32_t End = IsLast ? Log.now() : Meetings[Own.NextMeeting].Time;
         Own.NextAccess < End; ++Own.NextAccess)
      for (uint32_t Left = Log[Own.NextAccess].Lanes.warp(W); Left;
           Left &= Left - 1)
        access(Stamp(Own.NextAccess, W * WarpThreads + std::countr_zero(Left)));
    if (!IsLast)
      meet(W, Meetings[Own.NextMeeting++]);
    return !IsLast;
  }

  static void join(Clock &Into, const Clock &Other) {
    for (auto [Own, Theirs] : llvm::zip(Into, Other))
      Own = std::max(Own, Theirs);
  }

  void meet(unsigned W, const Meeting &At) {
    Warp &Own = Warps[W];
    if (!At.Threads) {
      Own.IsWaiting = true;
      Own.Awaited = INT64_MIN;
      return;
    }
    if (At.Arrives)
      arrive(W, At);
    auto Phase = Own.Phases.find(At.Barrier);
    if (!At.Waits || Phase == Own.Phases.end())
      return;
    Own.Awaited = At.Barrier;
    Own.IsWaiting = !Phase->second;
    if (Phase->second)
      join(Own.Seen, *Phase->second);
  }

  void arrive(unsigned W, const Meeting &At) {
    Barrier &Open = Barriers[At.Barrier];
    join(Open.Seen, Warps[W].Seen);
    ++Warps[W].Seen[W];
    Warps[W].Phases[At.Barrier].reset();
    Open.Present.push_back(W);
    Open.IsObject = At.IsObject;
    Open.Arrived += At.IsObject ? std::popcount(At.Lanes.warp(W)) : WarpThreads;
    if (Open.Arrived < At.Threads)
      return;
    for (unsigned Present : Open.Present) {
      Warp &Other = Warps[Present];
      Other.Phases[At.Barrier] = Open.Seen;
      if (Other.IsWaiting && Other.Awaited == At.Barrier) {
        Other.IsWaiting = false;
        join(Other.Seen, Open.Seen);
      }
    }
    Barriers.erase(At.Barrier);
  }

  void access(Stamp Now) {
    const SharedAccess &A = Log[Now.access()];
    if (!A.Address || A.Address.Symbol[Now.lane()])
      return;
    const Clock &Seen = Warps[Now.warp()].Seen;
    llvm::SmallVector<Visit, 2> &Visits = History[A.Address.Base[Now.lane()]];
    for (auto [Before, Time] : Visits)
      if (Time > Seen[Before.warp()] &&
          (A.Kind == AccessKind::Write || A.Kind != Log[Before.access()].Kind))
        Unordered(Now, Before);
    llvm::erase_if(Visits, [&](const Visit &V) {
      return V.first.warp() == Now.warp() &&
             Log[V.first.access()].Kind == A.Kind;
    });
    Visits.emplace_back(Now, Seen[Now.warp()]);
  }

  const AccessLog &Log;
  llvm::ArrayRef<Meeting> Meetings;
  llvm::function_ref<void(Stamp, Stamp)> Unordered;
  std::array<Warp, MaxWarps> Warps;
  std::map<int64_t, Barrier> Barriers;
  /// By address: each warp's latest access of each kind.
  llvm::DenseMap<int64_t, llvm::SmallVector<Visit, 2>> History;
};

} // namespace

bool replayRoles(const AccessLog &Log, uint32_t FirstAccess,
                 llvm::ArrayRef<Meeting> Meetings,
                 llvm::function_ref<void(Stamp, Stamp)> Unordered) {
  return Replay(Log, FirstAccess, Meetings, Unordered).run();
}

} // namespace smemlint
