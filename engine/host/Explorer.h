// The interpreter behind explore(). Private to this folder.

#ifndef SMEMLINT_ENGINE_HOST_EXPLORER_H
#define SMEMLINT_ENGINE_HOST_EXPLORER_H

#include "engine/host/Exploration.h"
#include "engine/interp/Interpreter.h"
#include "llvm/ADT/SetVector.h"
#include <map>
#include <set>

namespace smemlint {

/// The last of a chain of conditions; an index into Explorer::Conditions.
using HostPath = uint32_t;

class Explorer : public Interpreter<Explorer, Term, HostPath> {
public:
  Explorer(const Program &Linked, llvm::ArrayRef<Assumption> Assumptions,
           Exploration &Result)
      : Interpreter(Linked), Assumptions(Assumptions), Result(Result),
        Terms(Result.Terms) {}

  void run(const LinkedFunction &Entry, bool IsOutermost);

  // What Interpreter and Contents ask for.
  Term evalOp(const ir::Node &N);
  Term unset(ir::Type Ty) { return unknown(Ty, {.IsLost = true}); }
  Term boolean(bool Holds) { return Terms.boolean(Holds); }
  BranchOutcome split(Term Tested, const ir::Node &, HostPath &Taken,
                      HostPath &NotTaken);
  Term mergePaths(HostPath &Into, HostPath Other);
  Term choose(Term Condition, Term A, Term B);
  void rejoin(HostPath &Where, HostPath Start) { Where = Start; }
  Term blur(Term Stale) { return unset(Terms[Stale].Ty); }
  Term unknownOrigin() { return Terms.lost(ir::Type::U64); }
  Object firstContents(ObjectId Id);
  Term advance(Term Origin, int64_t Bytes);
  Term readOrigin(Term Origin, ir::Type Ty);
  Term extract(Term Whole, unsigned FirstByte, unsigned Bytes);
  Term concatenate(Term Low, unsigned LowBytes, Term High);
  Term retype(Term Bits, ir::Type Ty);
  ir::Type typeOf(Term T, unsigned) const { return Terms[T].Ty; }

private:
  struct Condition {
    HostPath Parent;
    unsigned Depth;
    Term Holds;
  };

  /// One place that a pointer may point to.
  struct Target {
    Term When;
    int64_t Address;
    /// Further bytes that depend on inputs, if any.
    Term Offset;
  };
  using Targets = llvm::SmallVector<Target, 2>;

  // Explorer.cpp: values, paths and loops.
  Term value(const ir::Node &N, unsigned I);
  Term unknown(ir::Type Ty, HostInput Description);
  Term assign(const ir::Node &N);
  void name(Term Value, llvm::StringRef Name);
  HostPath extend(HostPath From, Term Holds);
  std::optional<bool> decided(HostPath Where, Term Tested) const;
  void assume(Term Holds);
  Term pureResult(std::vector<uint64_t> Key, ir::Type Ty,
                  HostInput Description);
  Term evalUnmodelled(const ir::Node &N);
  void probeTrip(const ir::Node &Loop);
  void evalLoop(const ir::Node &N);

  // ExplorerCalls.cpp
  void initializeVariables(const LinkedFunction &Initializer);
  /// Null unless the program fixes \p Pointer, at a function.
  const LinkedFunction *functionAt(Term Pointer) const;
  Term evalCall(const ir::Node &N);
  Term callKnown(const LinkedFunction &Callee, llvm::ArrayRef<Term> Arguments,
                 const ir::Node &N);
  Term callUnknown(const LinkedFunction *Callee, llvm::ArrayRef<Term> Arguments,
                   const ir::Node &N);
  bool comesFromOutside(Term Argument);
  HostInput describeResult(const LinkedFunction *Callee,
                           llvm::ArrayRef<Term> Arguments);
  void forgetThroughArguments(const LinkedFunction *Callee,
                              llvm::ArrayRef<Term> Arguments,
                              HostInput Description);
  std::vector<uint64_t> pureKey(const LinkedFunction &Callee,
                                llvm::ArrayRef<Term> Arguments);
  void noteVerdict(Term Subject, Term Verdict);

  // ExplorerEscapes.cpp
  void forgetObject(ObjectId Id);
  std::vector<ObjectId> reachableFrom(ObjectId Id, int64_t Offset);
  /// For a pointer whose targets are unknown: the objects that it is made from.
  void forgetMentioned(Term Pointer);
  void escape(Term Pointer);
  /// Forgets what the pointers that are stored at \p Pointer lead to. Returns
  /// whether it or they lead to one of the project's functions.
  bool forgetBehind(Term Pointer);
  void forgetEscaped();
  void forgetCallbackEffects();
  void forgetGlobalsOf(const LinkedFunction &Fn);

  // ExplorerMemory.cpp
  Targets targetsOf(Term Pointer);
  void collectTargets(Term Pointer, Target SoFar, Targets &Found);
  Term load(Term Pointer, ir::Type Ty, bool IsBitField = false);
  Term loadIndexed(const Target &From, ir::Type Ty);
  void store(const ir::Node &N, Term Pointer, Term Stored);
  void copy(Term To, Term From, Term Bytes);
  void fill(Term To, Term Byte, Term Bytes);
  void forget(Term Pointer, int64_t Bytes, HostInput Description);
  Object initialContents(const LinkedGlobal &G);

  // ExplorerLaunches.cpp
  Term evalLaunch(const ir::Node &N);
  HostArgument readArgument(const ir::Param &Param, Term Passed,
                            bool IsAddress);
  void readArguments(HostLaunch &Launch, llvm::ArrayRef<Term> Passed,
                     bool AreInArray);
  void dropLastNodeOf(const LinkedFunction &Kernel);
  bool isFilteredUnseen(const HostLaunch &Launch) const;
  bool isWorthRecording(const HostLaunch &Launch, const ir::Node &N);
  void record(HostLaunch Launch, const ir::Node &N);
  void forgetDeviceWrites(const HostLaunch &Launch);
  void finishLaunches(bool IsOutermost);
  std::vector<Term> guards() const;
  Trail trail(const ir::Node &N) const;

  // ExplorerOptIns.cpp
  Term optInPlusOne(const LinkedFunction &Kernel);
  Term allowedBytes(const LinkedFunction &Kernel);
  Term evalRefuses(const ir::Node &N);
  Term lastError(ir::Type Ty);
  void setLastError(Term Status);
  Term evalSetAttribute(const ir::Node &N);
  Term evalProperty(const ir::Node &N);
  void pendRefusal(const AttributeCall &Call, Term OptInPlusOne, Term Fails);
  void recordRefusal();
  void noteExit();

  llvm::ArrayRef<Assumption> Assumptions;
  Exploration &Result;
  TermPool &Terms;
  bool StartsAtMain = false;
  /// Code that could not be read may have been a guard.
  bool HasLostGuard = false;
  /// A catch handler that was not followed may fall back on something else.
  bool MayRecover = false;
  /// The lost results of library calls, by the integers that they were about.
  std::multimap<int64_t, Term> Verdicts;
  /// Unknowns that stand for the occupancy API's refusing a size.
  std::vector<Term> SizeTests;
  std::vector<Condition> Conditions = {{0, 0, {}}};

  /// When Steps passes this, the paths being run are abandoned.
  uint64_t Deadline = 0;
  bool InHelper = false;
  llvm::DenseMap<const LinkedFunction *, uint64_t> StepsSpentIn;
  llvm::DenseSet<const LinkedFunction *> TooCostly;
  llvm::SetVector<const LinkedFunction *> Deferred;

  ObjectId NextOpenObject = FirstOpenObject;
  /// Those with unknown contents that the program gave them, and those among
  /// them that may be another object under a new number.
  llvm::DenseSet<ObjectId> LostObjects, Aliases;
  llvm::SetVector<ObjectId> Escaped;
  /// A trip is being run only to see what it changes.
  bool IsProbing = false;
  llvm::DenseMap<ObjectId, Object> FirstContents;
  llvm::DenseMap<std::pair<uint32_t, unsigned>, Term> ReadFromOrigin;
  std::map<std::vector<uint64_t>, Term> PureResults;

  /// How often each launch was recorded: by site and kernel, then by shape.
  std::map<std::vector<uint64_t>, unsigned> TimesRecorded;
  std::vector<AttributeCall> AttributeCalls;
  bool HasUnknownOptIn = false;
  /// The latest opt-in, if it may fail and nothing has been launched since.
  struct Refusal {
    HostLaunch Record;
    Term Fails;
    HostPath Where;
  };
  std::optional<Refusal> PendingRefusal;
};

} // namespace smemlint

#endif
