#include "runtime-verify/runner/Trace.h"
#include "runtime-verify/runner/Text.h"
#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

namespace smemlint::runner {
namespace {

constexpr unsigned WarpSize = 32;

bool isAccess(const Event &E) { return E.What <= EventKind::Atomic; }
bool isOwnAccess(const Event &E) { return isAccess(E) && (E.Roles & OnOwn); }

std::string describeAccess(const Event &E) {
  constexpr std::array Verbs = {" read", " wrote", " updated"};
  return concat("thread ", E.Thread, Verbs[unsigned(E.What)], " at line ",
                E.Line);
}

/// The byte at \p Address of the value of \p E, if it was recorded.
std::optional<uint8_t> byteOf(const Event &E, uint32_t Address) {
  uint32_t Index = Address - E.Address;
  if (Index >= sizeof(E.Value))
    return std::nullopt;
  return uint8_t(E.Value >> 8 * Index);
}

std::string findOverrun(const Trace &Seen) {
  std::map<uint32_t, Event> Objects;
  for (const Event &E : Seen.Events) {
    if (E.What == EventKind::Object)
      Objects[E.Address] = E;
    if (!isOwnAccess(E))
      continue;
    for (const auto &[Start, Object] : Objects) {
      int64_t Offset = int64_t(E.Address) - Start, Size = Object.SizeBytes,
              Zone = int64_t(Object.Value);
      if (Offset >= -Zone && Offset < Size + Zone &&
          (Offset < 0 || Offset + E.SizeBytes > Size))
        return concat(describeAccess(E), ": byte ", Offset,
                      " of a variable of ", Size, " bytes");
    }
  }
  return "";
}

std::string findMisalignment(const Trace &Seen) {
  for (const Event &E : Seen.Events)
    if (isOwnAccess(E) && E.Address % E.SizeBytes)
      return concat(describeAccess(E), ": ", E.SizeBytes, " bytes at address ",
                    E.Address);
  return "";
}

/// Two accesses are unordered if their threads have passed equally many block
/// barriers, and the later one's has synchronised in no other way in between.
class RaceFinder {
public:
  std::string find(const Trace &Seen) {
    for (const Event &E : Seen.Events) {
      SyncState &Thread = Threads[E.Thread];
      if (E.What == EventKind::Barrier)
        ++Thread.Barriers;
      else if (E.What == EventKind::WarpSync)
        Thread.LastWarpSync = &E;
      else if (E.What == EventKind::OtherSync)
        Thread.LastOtherSync = &E;
      else if (const Event *Earlier = isAccess(E) ? record(E) : nullptr)
        return concat(describeAccess(*Earlier), " and ", describeAccess(E),
                      ", both address ", E.Address,
                      ", with no barrier between");
    }
    return "";
  }

private:
  struct SyncState {
    unsigned Barriers = 0;
    const Event *LastWarpSync = nullptr, *LastOtherSync = nullptr;
  };
  /// The latest access of each thread, kind and line to one byte, since the
  /// same barrier.
  using History = std::vector<const Event *>;

  bool isOrdered(const Event &Earlier, const Event &Later) {
    const SyncState &Thread = Threads[Later.Thread];
    auto Follows = [&](const Event *Sync) { return Sync && Sync > &Earlier; };
    return Earlier.Thread == Later.Thread || Follows(Thread.LastOtherSync) ||
           (Earlier.Thread / WarpSize == Later.Thread / WarpSize &&
            Follows(Thread.LastWarpSync));
  }

  /// Stores of one value race neither with each other nor with reading it back.
  static bool conflict(const Event &A, const Event &B, const History &Past) {
    auto IsSameStore = [](const Event &X, const Event &Y) {
      return X.What == EventKind::Write && Y.What == EventKind::Write &&
             X.Address == Y.Address && X.Value == Y.Value;
    };
    if (A.What == B.What)
      return A.What == EventKind::Write && !IsSameStore(A, B);
    const Event &Reader = A.What == EventKind::Read ? A : B;
    const Event &Writer = A.What == EventKind::Read ? B : A;
    return Reader.What != EventKind::Read ||
           std::none_of(Past.begin(), Past.end(), [&](const Event *Own) {
             return Own->Thread == Reader.Thread && Own < &Reader &&
                    IsSameStore(*Own, Writer);
           });
  }

  /// Returns the access that \p E races with, if any.
  const Event *record(const Event &E) {
    uint64_t Phase = Threads[E.Thread].Barriers;
    // A thread is past this barrier, so every thread has left the phase before.
    if (Phase > CurrentPhase)
      Bytes.clear();
    CurrentPhase = std::max(CurrentPhase, Phase);
    for (uint32_t I = 0; I < E.SizeBytes; ++I) {
      History &Past = Bytes[Phase << 32 | (E.Address + I)];
      for (const Event *Earlier : Past)
        if (((Earlier->Roles & OnOwn && E.Roles & OnOther) ||
             (Earlier->Roles & OnOther && E.Roles & OnOwn)) &&
            conflict(*Earlier, E, Past) && !isOrdered(*Earlier, E))
          return Earlier;
      auto Same = std::find_if(Past.begin(), Past.end(), [&](const Event *Old) {
        return Old->Thread == E.Thread && Old->What == E.What &&
               Old->Roles == E.Roles;
      });
      if (Same == Past.end())
        Past.push_back(&E);
      else
        *Same = &E;
    }
    return nullptr;
  }

  std::unordered_map<uint16_t, SyncState> Threads;
  std::unordered_map<uint64_t, History> Bytes;
  uint64_t CurrentPhase = 0;
};

std::string findOverlap(const Trace &Seen) {
  struct ByteStores {
    const Event *Stored = nullptr, *Overwrite = nullptr;
  };
  std::unordered_map<uint32_t, ByteStores> Stores;
  for (const Event &E : Seen.Events) {
    for (uint32_t I = 0; isAccess(E) && I < E.SizeBytes; ++I) {
      uint32_t At = E.Address + I;
      ByteStores &Byte = Stores[At];
      if (E.What == EventKind::Read && E.Roles & OnOwn && Byte.Overwrite &&
          byteOf(*Byte.Stored, At) != byteOf(*Byte.Overwrite, At))
        return concat(describeAccess(*Byte.Stored), ", ",
                      describeAccess(*Byte.Overwrite), " over it, and then ",
                      describeAccess(E), ", all address ", At);
      if (E.What == EventKind::Write && E.Roles & OnOther && Byte.Stored)
        Byte.Overwrite = &E;
      else if (E.What == EventKind::Write && E.Roles & OnOrigin)
        Byte = {&E, nullptr};
    }
  }
  return "";
}

/// A byte that equals each poison in turn was not written. Loading one and
/// dropping it is fine, so the output must follow the poison too.
std::string findUnwrittenRead(const std::vector<Trace> &Seen) {
  bool IsUsed = std::any_of(Seen.begin(), Seen.end(), [&](const Trace &T) {
    return T.Digest != Seen.front().Digest;
  });
  if (!IsUsed || Seen.front().Digest != Seen.back().Digest)
    return "";
  std::map<std::pair<uint16_t, uint32_t>, std::set<const Trace *>> Hits;
  for (const Trace &Launch : Seen)
    for (const Event &E : Launch.Events) {
      if (!isOwnAccess(E) || E.What == EventKind::Write)
        continue;
      for (uint32_t At = E.Address; At < E.Address + E.SizeBytes; ++At) {
        if (byteOf(E, At) != Launch.Poison)
          continue;
        std::set<const Trace *> &Launches = Hits[{E.Thread, At}];
        Launches.insert(&Launch);
        if (Launches.size() == Seen.size())
          return concat(describeAccess(E), " the poison at address ", At,
                        ", and the output changes with the poison");
      }
    }
  return "";
}

/// One thread's way through the barriers.
struct BarrierSequence {
  /// Each with how often the thread had met the finding's branch by then.
  std::vector<std::pair<const Event *, unsigned>> Waits;
  unsigned Trips = 0;
};

/// The hardware pairs the barriers of two threads in order.
std::string compareSequences(const BarrierSequence &A, const BarrierSequence &B,
                             bool IsComplete) {
  // In a strided loop before a barrier, threads rightly differ in their trips.
  // There they also end with different totals, and pass the same barriers.
  bool TripsMatter =
      IsComplete && (A.Trips == B.Trips || A.Waits.size() > B.Waits.size());
  for (size_t I = 0; I < A.Waits.size() && I < B.Waits.size(); ++I) {
    auto [Own, OwnTrip] = A.Waits[I];
    auto [Other, OtherTrip] = B.Waits[I];
    if (!(Own->Roles & OnOwn))
      continue;
    if (Own->Line != Other->Line)
      return concat("thread ", Own->Thread, " waited at line ", Own->Line,
                    " while thread ", Other->Thread, " waited at line ",
                    Other->Line);
    if (TripsMatter && OwnTrip < OtherTrip)
      return concat("thread ", Own->Thread, " waited at line ", Own->Line,
                    " on trip ", OwnTrip, " while thread ", Other->Thread,
                    " waited there on trip ", OtherTrip);
  }
  return "";
}

std::string findDivergence(const Trace &Seen) {
  std::map<uint16_t, BarrierSequence> Sequences;
  for (const Event &E : Seen.Events) {
    BarrierSequence &Way = Sequences[E.Thread];
    if (E.What == EventKind::Branch)
      ++Way.Trips;
    if (E.What == EventKind::Barrier)
      Way.Waits.emplace_back(&E, Way.Trips);
  }
  for (const auto &One : Sequences)
    for (const auto &Other : Sequences)
      if (std::string Text =
              compareSequences(One.second, Other.second, !Seen.IsCutShort);
          !Text.empty())
        return Text;
  return "";
}

} // namespace

bool reachesLines(Fault Kind, const Trace &Seen) {
  unsigned Roles = 0;
  for (const Event &E : Seen.Events)
    if (Kind == Fault::Divergence ? E.What == EventKind::Barrier : isAccess(E))
      Roles |= E.Roles;
  unsigned Wanted = Kind == Fault::Race      ? OnOwn | OnOther
                    : Kind == Fault::Overlap ? OnOwn | OnOther | OnOrigin
                                             : OnOwn;
  bool KnowsObject =
      std::any_of(Seen.Events.begin(), Seen.Events.end(),
                  [](const Event &E) { return E.What == EventKind::Object; });
  return (Roles & Wanted) == Wanted && (Kind != Fault::Bounds || KnowsObject);
}

std::string findFault(Fault Kind, const std::vector<Trace> &Seen) {
  switch (Kind) {
  case Fault::Bounds:
    return findOverrun(Seen.front());
  case Fault::Misaligned:
    return findMisalignment(Seen.front());
  case Fault::Race:
    return RaceFinder().find(Seen.front());
  case Fault::Overlap:
    return findOverlap(Seen.front());
  case Fault::Unwritten:
    return findUnwrittenRead(Seen);
  case Fault::Divergence:
    return findDivergence(Seen.front());
  case Fault::MissingOptIn:
  case Fault::OverLimit:
  case Fault::LaunchShape:
    break;
  }
  return "";
}

} // namespace smemlint::runner
