// Barriers between the two accesses of a race.
//
// The analysis names the accesses in program order, so any barrier between
// them keeps the order that the author wrote down.

#include "engine/fixes/Proposers.h"
#include "engine/fixes/Splitting.h"

namespace smemlint::repair {
namespace {

/// The statements around an access, from the kernel's inward through calls.
using Nest = std::vector<Position>;

Nest nestOf(const CallChain &Chain) {
  Nest Statements;
  for (const Position &Frame : llvm::reverse(Chain)) {
    Position At = {Frame.Function, {}};
    for (const Stmt *S : Frame.Path) {
      At.Path.push_back(S);
      if (At.isStatement() && !isa<CompoundStmt>(S))
        Statements.push_back(At);
    }
  }
  return Statements;
}

/// The array or pointer that an access goes through.
const VarDecl *baseOf(const Stmt *Access) {
  const auto *E = dyn_cast<Expr>(Access);
  while (const auto *Element =
             E ? dyn_cast<ArraySubscriptExpr>(bare(E)) : nullptr)
    E = Element->getBase();
  return variableOf(E);
}

class BarrierProposer {
public:
  explicit BarrierProposer(FixBuilder &Fixes)
      : Fixes(Fixes), Editor(Fixes.Editor),
        IsWarp(Fixes.Found.Cure == FixKind::WarpBarrier),
        Call(IsWarp ? "__syncwarp()" : "__syncthreads()"), Barrier(Call + ";"),
        Threads(Fixes.Code, IsWarp ? Team::Warp : Team::Block,
                Fixes.Found.Evidence.Block) {}

  void run() {
    const Finding &Found = Fixes.Found;
    CallChain Access = Fixes.Code.chainTo(Found.Where, Found, Role::Call);
    Later = nestOf(Access);
    Earlier = nestOf(Fixes.Code.chainTo(
        placeOf(Found, Role::OtherAccess), Found,
        placeOf(Found, Role::OtherCall).File.empty() ? Role::Call
                                                     : Role::OtherCall));
    if (Later.empty() || Earlier.empty())
      return;
    while (Shared < std::min(Later.size(), Earlier.size()) &&
           spanOf(Later[Shared]) == spanOf(Earlier[Shared]))
      ++Shared;

    if (spanOf(Later.back()) == spanOf(Earlier.back()))
      proposeSplitAssignment();
    proposeOneBarrier();
    proposeSplitGuard();
    // One finding stands for both orders of a pair, and for a run of steps.
    Fixes.offer("add " + Call + " before both accesses",
                beforeInnermost(Later) + beforeInnermost(Earlier));
    proposeLockstep(baseOf(Access.front().node()));
    for (const Position &At : llvm::reverse(Later))
      Fixes.offer("add " + Call, before(At));
  }

private:
  SourceSpan spanOf(const Position &At) {
    return Fixes.Code.spanOf(At.node()->getSourceRange());
  }
  Splitter splitter() { return {Editor, Threads, Barrier}; }

  Edits before(const Position &At) {
    return Threads.isReachedByAll(At) ? Editor.insertBefore(At, Barrier)
                                      : Edits::impossible();
  }
  Edits after(const Position &At) {
    bool Jumps = contains(At.node(), llvm::IsaPred<ReturnStmt, ContinueStmt>);
    return !Jumps && Threads.isReachedByAll(At)
               ? Editor.insertAfter(At, Barrier)
               : Edits::impossible();
  }
  Edits beforeInnermost(const Nest &Statements) {
    for (const Position &At : llvm::reverse(Statements))
      if (Edits Change = before(At); Change.IsPossible)
        return Change;
    return Edits::impossible();
  }

  /// The customary place for a race across a loop's trips: at its end.
  void proposeEndOfTrip() {
    if (Shared >= std::min(Later.size(), Earlier.size()) ||
        spanOf(Earlier[Shared]) < spanOf(Later[Shared]))
      return;
    Position Body = Earlier[Shared].up();
    if (isa<CompoundStmt>(Body.node()) && Body.parent() &&
        isLoop(Body.parent()) &&
        !contains(Body.node(), llvm::IsaPred<ContinueStmt>))
      Fixes.offer(
          "add " + Call + " at the end of the loop",
          after(Body.down(cast<CompoundStmt>(Body.node())->body_back())));
  }

  /// Where the two accesses part ways, a barrier runs least often.
  void proposeOneBarrier() {
    proposeEndOfTrip();
    if (Shared < Later.size())
      Fixes.offer("add " + Call, before(Later[Shared]));
    if (Shared < Earlier.size())
      Fixes.offer("add " + Call, after(Earlier[Shared]));
    Fixes.offer("add " + Call, beforeInnermost(Later));
  }

  void proposeSplitAssignment() {
    // Two writes to one place need different addresses, and not an order.
    if (llvm::all_of(Fixes.Found.Evidence.Accesses,
                     [](const WitnessAccess &Each) { return Each.IsWrite; }))
      return;
    for (bool AlsoAfter : {false, true})
      Fixes.offer("read, wait at " + Call + ", then write",
                  splitter().splitAssignment(Later.back(), AlsoAfter));
  }

  void proposeSplitGuard() {
    if (Shared >= std::min(Later.size(), Earlier.size()) ||
        Threads.isReachedByAll(Later[Shared]))
      return;
    const Position &Second = spanOf(Earlier[Shared]) < spanOf(Later[Shared])
                                 ? Later[Shared]
                                 : Earlier[Shared];
    std::string Title = "split the branch around " + Call;
    Edits Split = splitter().splitGuard(Second);
    Fixes.offer(Title, Split);
    if (Shared > 0)
      Fixes.offer(Title, Split + after(Later[Shared - 1]));
  }

  /// Ends each step that writes through \p Base with a barrier.
  Edits separateSteps(const Position &At, const VarDecl *Base,
                      Splitter &Split) {
    const Stmt *S = At.node();
    auto Writes = [&](const Stmt *Part) {
      const BinaryOperator *Assignment = assignmentOf(Part);
      return Assignment && baseOf(Assignment->getLHS()) == Base;
    };
    if (!mentions(S, Base))
      return {};
    if (Writes(S) && mentions(assignmentOf(S)->getRHS(), Base))
      return Split.splitAssignment(At, /*AlsoAfter=*/true);
    const auto *If = dyn_cast<IfStmt>(S);
    if (If && !If->getElse()) {
      Splitter Trial = Split;
      Edits Change = separateSteps(At.down(If->getThen()), Base, Trial);
      if (Change.IsPossible && !Change.List.empty())
        return separateSteps(At.down(If->getThen()), Base, Split);
    }
    if (!isa<CompoundStmt>(S))
      return after(At);
    Edits Change;
    for (const Stmt *Child : S->children())
      Change += separateSteps(At.down(Child), Base, Split);
    return Change;
  }

  /// Code written for lockstep has a run of steps, each racing with the next.
  void proposeLockstep(const VarDecl *Base) {
    auto Step = llvm::find_if(llvm::reverse(Later), [&](const Position &At) {
      return isa<CompoundStmt>(At.parent()) &&
             cast<CompoundStmt>(At.parent())->size() > 1 &&
             Threads.isReachedByAll(At);
    });
    if (!Base || Step == Later.rend())
      return;
    SourceSpan First = std::min(spanOf(Later.back()), spanOf(Earlier.back()));
    Splitter Split = splitter();
    Edits Change;
    for (const Stmt *S : Step->parent()->children()) {
      Position At = Step->up().down(S);
      if (spanOf(At).EndLine < First.Line)
        continue;
      if (calleeName(S) == "__syncthreads")
        break;
      Change += separateSteps(At, Base, Split);
    }
    Fixes.offer("separate the steps with " + Call, Change);
  }

  FixBuilder &Fixes;
  const SourceEditor &Editor;
  bool IsWarp;
  std::string Call, Barrier;
  Convergence Threads;
  Nest Later, Earlier;
  /// How many of the outer statements hold both accesses.
  size_t Shared = 0;
};

} // namespace

void proposeBarriers(FixBuilder &Fixes) { BarrierProposer(Fixes).run(); }

} // namespace smemlint::repair
