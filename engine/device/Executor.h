// The interpreter behind executeBlock(). Private to this folder.
//
// All the threads of a block run each operation together. That is one order in
// which a GPU could run them, and the shadow memory finds what any other order
// would change.

#ifndef SMEMLINT_ENGINE_DEVICE_EXECUTOR_H
#define SMEMLINT_ENGINE_DEVICE_EXECUTOR_H

#include "engine/device/AccessObserver.h"
#include "engine/device/SharedMemory.h"
#include "engine/interp/Interpreter.h"

namespace smemlint {

/// The threads that are running, and what they assumed about unknown data.
struct ThreadPath {
  LaneMask Lanes;
  GuardRef Guards = nullptr;
};

class Executor : public Interpreter<Executor, LaneValue, ThreadPath> {
public:
  Executor(const Program &Linked, const KernelCall &Call, BlockRun &Run);

  void run();

  AccessObserver *Observer = nullptr;

  /// How to tell the threads of two paths apart.
  struct Chooser {
    LaneMask InFirst, InBoth;
    /// For threads on both paths: the conditions that would decide.
    LaneValue Decider;
    /// The guards of the first path, and the last that both paths have.
    GuardRef First = nullptr;
    const Guard *Common = nullptr;
  };

  // What Interpreter and Contents ask for.
  LaneValue evalOp(const ir::Node &N);
  LaneValue unset(ir::Type) { return fresh(Source::Chosen); }
  LaneValue boolean(bool Holds) { return LaneValue::known(Holds); }
  BranchOutcome split(const LaneValue &Tested, const ir::Node &Condition,
                      ThreadPath &Taken, ThreadPath &NotTaken);
  Chooser mergePaths(ThreadPath &Into, const ThreadPath &Other);
  LaneValue choose(const Chooser &How, const LaneValue &A, const LaneValue &B);
  void rejoin(ThreadPath &Where, const ThreadPath &Start) {
    Where.Guards = Start.Guards;
  }
  LaneValue blur(const LaneValue &Stale);
  LaneValue unknownOrigin() { return fresh(Source::Chosen); }
  Object firstContents(ObjectId Id);
  LaneValue advance(const LaneValue &Origin, int64_t Bytes);
  LaneValue readOrigin(const LaneValue &Origin, ir::Type Ty);
  LaneValue extract(const LaneValue &Whole, unsigned FirstByte, unsigned Bytes);
  LaneValue concatenate(const LaneValue &Low, unsigned LowBytes,
                        const LaneValue &High);
  LaneValue retype(const LaneValue &Bits, ir::Type Ty) {
    return Math.retype(Bits, Ty);
  }
  ir::Type typeOf(const LaneValue &, unsigned Bytes) const {
    return ir::unsignedType(Bytes);
  }

private:
  // Executor.cpp: values and calls.
  LaneValue value(const ir::Node &N, unsigned I);
  /// A new unknown in each thread.
  LaneValue fresh(Source From);
  LaneValue evalSpecial(ir::SpecialRegister Which);
  LaneValue evalName(const ir::Node &N);
  LaneValue evalCall(const ir::Node &N);
  LaneValue evalUnmodelled(const ir::Node &N);
  LaneValue skipCall(const ir::Node &N, const LinkedFunction *Callee,
                     llvm::ArrayRef<LaneValue> Arguments);
  void evalExit(const ir::Node &N);
  std::vector<LaneValue> arguments();
  SiteId visit(const ir::Node &N);
  void noteGap(const ir::Node &N, std::string Reason);
  /// Ends the whole run if it has passed a budget.
  bool stopsAt(const ir::Node &N);
  uint64_t work() const { return Run.Work + Steps * StepWork; }
  const LaneMask &lanes() const { return Now.Where.Lanes; }

  // ExecutorLoops.cpp
  struct LoopRun;
  void evalLoop(const ir::Node &N);
  bool skipTrips(LoopRun &Loop);
  void restoreCycles(const LoopRun &Loop, int64_t Trips);
  void passOverTrips(const LoopRun &Loop);

  // ExecutorMemory.cpp
  using PartVisitor = llvm::function_ref<void(ObjectId, const LaneMask &)>;
  void forEachObject(const LaneValue &Address, PartVisitor Visit);
  bool forEachOffset(const LaneValue &Address, const LaneMask &Lanes,
                     llvm::function_ref<void(int64_t, const LaneMask &)> Visit);
  SharedAccess describe(const ir::Node &N, ObjectId In,
                        const LaneValue &Address, const LaneMask &Lanes,
                        AccessKind Kind, uint32_t SizeBytes);
  bool isPrivate(ObjectId Id) const;
  void observe(const ir::Node &N, const LaneValue &Address, AccessKind Kind,
               uint64_t SizeBytes, uint32_t AlignBytes);
  LaneValue originOf(ObjectId Id, const LaneValue &Address);
  LaneValue load(const ir::Node &N, const LaneValue &Address, ir::Type Ty);
  LaneValue loadPrivate(const ir::Node &N, ObjectId Id,
                        const LaneValue &Address, const LaneMask &Lanes,
                        ir::Type Ty);
  void store(const ir::Node &N, const LaneValue &Address,
             const LaneValue &Stored, ir::Type Ty);
  void storePrivate(const ir::Node &N, ObjectId Id, const LaneValue &Address,
                    const LaneMask &Lanes, const LaneValue &Stored,
                    ir::Type Ty);
  void noteEscape(const ir::Node &N, const LaneMask &Lanes,
                  llvm::ArrayRef<LaneValue> Values);
  LaneValue evalAtomic(const ir::Node &N);
  /// Returns whether \p Address may be shared.
  bool forget(const LaneValue &Address, int64_t Bytes, Source From);

  // ExecutorCopies.cpp
  void evalCopy(const ir::Node &N);
  bool copyWhole(const ir::Node &N, const LaneValue &To, const LaneValue &From,
                 int64_t Bytes);
  void beginGroupCopy(const ir::Node &N, const LaneValue &To, int64_t Bytes);
  void evalWarpMatrix(const ir::Node &N);

  // ExecutorSync.cpp
  LaneValue evalBarrier(const ir::Node &N);
  void checkDivergence(SiteId At);
  void evalNamedBarrier(const ir::Node &N);
  void evalArrival(const ir::Node &N);
  void meet(const Meeting &At, bool IsKnown);
  void evalTileSync(const ir::Node &N);
  void syncWarps(const LaneValue &Members, bool OnlyReads);
  void handOff();
  void landCopies(size_t GroupsLeft);

  // ExecutorExchange.cpp
  LaneValue evalShuffle(const ir::Node &N);
  LaneValue vote(ir::VoteKind Kind, const LaneValue &Predicate,
                 unsigned GroupLanes, const LaneValue &Members);
  LaneValue evalGroupReduce(const ir::Node &N);

  const KernelCall &Call;
  BlockRun &Run;
  const unsigned NumLanes;
  /// What one step costs in BlockRun::Work.
  const unsigned StepWork;
  const LaneMask AllLanes;
  LaneArithmetic Math;
  SharedMemory Shared;
  Column Ranks;
  std::array<std::optional<Column>, 3> ThreadIndices;
  uint64_t NextSymbol = 0;
  uint32_t NextGuard = 0;
  bool IsStopped = false;

  /// Stands for the calls that led to the running function.
  uint64_t CallKey = 0;
  uint32_t LibraryCall = 0, LibraryCalls = 0;
  llvm::DenseMap<uint64_t, SiteId> Sites;
  /// The stores and calls that have run at all.
  llvm::DenseSet<const ir::Node *> Executed;
  /// Counts the stores to each buffer, so that a load after one is new data.
  llvm::DenseMap<ObjectId, uint32_t> BufferVersions;
  llvm::DenseMap<ObjectId, Object> Constants;
  /// By parent, declaration and address.
  std::map<std::tuple<PieceId, ir::LocId, uint64_t>, PieceId> UnionMembers;

  /// The aggregate being copied in parts, if any.
  struct Transfer {
    uint32_t WholeBytes, AlignBytes;
    bool IsFirstPart, IsAsync;
  };
  std::optional<Transfer> Copying;
  /// Asynchronous copies by group, oldest first; the last is not committed.
  std::deque<std::vector<uint32_t>> CopyGroups = {{}};

  /// A barrier that some threads went round. It is divergent if they come to
  /// another, and harmless if they exit first.
  struct Bypass {
    SiteId Barrier;
    ThreadPath Present;
    /// The threads known to be elsewhere, or none if data decides.
    LaneMask Absent;
    const Guard *OnData;
    Place Branch;
    uint32_t GuardsSoFar;
  };
  std::vector<Bypass> Bypasses;
  LaneMask MissedBarrier;
  /// A cuda::barrier.
  struct BarrierObject {
    /// 0 if unknown.
    int64_t Threads = 0;
    /// The time at which the whole block last arrived, if it has yet to wait.
    std::optional<uint32_t> AllArrived;
  };
  std::map<int64_t, BarrierObject> BarrierObjects;
  /// The latest branches that threads are known to disagree on.
  struct Parting {
    LaneMask Taken, NotTaken;
    Place Where;
  };
  std::deque<Parting> Partings;
  unsigned Syncs = 0;
};

} // namespace smemlint

#endif
