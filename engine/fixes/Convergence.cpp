#include "engine/fixes/Convergence.h"
#include "engine/ir/ArchLimits.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

namespace smemlint::repair {

constexpr int64_t LanesPerWarp = WarpThreads, LaneBits = 5;
/// Past this many variables and calls, threads are taken to disagree.
constexpr unsigned MaxSteps = 20000;

const Expr *conditionOf(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(S))
    return For->getCond();
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(S))
    return Range->getRangeInit();
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return Do->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return Switch->getCond();
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(S))
    return Choice->getCond();
  const auto *Logical = dyn_cast<BinaryOperator>(S);
  return Logical && Logical->isLogicalOp() ? Logical->getLHS() : nullptr;
}

bool isLoop(const Stmt *S) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

bool Convergence::isTeamBarrier(const Stmt *S) const {
  StringRef Name = calleeName(S);
  if (Name != "__syncwarp")
    return Name == "__syncthreads";
  const auto *Call = cast<CallExpr>(S);
  return Who == Team::Warp &&
         (Call->getNumArgs() == 0 || Call->getArg(0)->isDefaultArgument());
}

/// Whether some threads may jump out of \p S while others do not, by the kinds
/// of jump that are asked about.
bool Convergence::mayLeaveApart(const Stmt *S, bool IsApart, bool Breaks,
                                bool Continues, bool Returns) {
  if (!S || isa<Expr>(S))
    return false;
  if (isa<GotoStmt>(S))
    return true;
  if (isa<BreakStmt, ContinueStmt, ReturnStmt>(S))
    return IsApart && (isa<BreakStmt>(S)      ? Breaks
                       : isa<ContinueStmt>(S) ? Continues
                                              : Returns);
  if (!contains(S,
                llvm::IsaPred<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>))
    return false;
  IsApart = IsApart || !isUniform(conditionOf(S));
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return mayLeaveApart(Child, IsApart,
                         Breaks && !isLoop(S) && !isa<SwitchStmt>(S),
                         Continues && !isLoop(S), Returns);
  });
}

bool Convergence::isReachedInFunction(const Position &At, bool StopsAtBarrier,
                                      bool &MetBarrier) {
  // A thread that returns from a kernel counts as arrived at every barrier.
  bool Returns = !At.Function->hasAttr<CUDAGlobalAttr>();
  for (size_t I = At.Path.size() - 1; I > 0; --I) {
    const Stmt *Parent = At.Path[I - 1], *Child = At.Path[I];
    if (isa<CompoundStmt>(Parent)) {
      bool IsAbove = true, HasBarrier = false;
      for (const Stmt *Sibling : Parent->children()) {
        IsAbove &= Sibling != Child;
        HasBarrier |= isTeamBarrier(Sibling);
        if (IsAbove && mayLeaveApart(Sibling, false, true, true, Returns))
          return false;
      }
      // The author relies on the whole team entering this block already.
      MetBarrier = StopsAtBarrier && HasBarrier;
      if (MetBarrier)
        return true;
      continue;
    }
    const auto *For = dyn_cast<ForStmt>(Parent);
    if ((For && Child == For->getInit()) ||
        (!isLoop(Parent) && Child == conditionOf(Parent)))
      continue;
    if (!isUniform(conditionOf(Parent)) ||
        (isLoop(Parent) && mayLeaveApart(Child, false, true, false, Returns)))
      return false;
  }
  return true;
}

bool Convergence::isReachedByAll(const Position &At) {
  bool MetBarrier = false;
  if (++Steps > MaxSteps || !isReachedInFunction(At, true, MetBarrier))
    return false;
  if (MetBarrier || At.Function->hasAttr<CUDAGlobalAttr>())
    return true;
  const std::vector<Position> &Calls = Code.callsOf(At.Function);
  if (Calls.empty() || !Open.insert(At.Function).second)
    return false;
  bool IsReached = llvm::all_of(
      Calls, [&](const Position &Call) { return isReachedByAll(Call); });
  Open.erase(At.Function);
  return IsReached;
}

/// Whether \p E rises by one from lane to lane, from a multiple of 32.
bool Convergence::countsLanes(const Expr *E) {
  E = bare(E)->IgnoreParenCasts();
  bool HasWholeRows = Block.X % LanesPerWarp == 0;
  if (++Steps > MaxSteps)
    return false;
  if (builtinOf(E) == "threadIdx.x")
    return HasWholeRows || Block.count() == Block.X;
  if (calleeName(E) == "thread_rank")
    return true;
  if (const auto *Operation = dyn_cast<BinaryOperator>(E)) {
    const Expr *Left = Operation->getLHS(), *Right = Operation->getRHS();
    auto IsRowStart = [&](const Expr *Term) {
      const auto *Product = dyn_cast<BinaryOperator>(bare(Term));
      return HasWholeRows && Product && Product->getOpcode() == BO_Mul &&
             isUniform(Product) &&
             (builtinOf(bare(Product->getLHS())) == "blockDim.x" ||
              builtinOf(bare(Product->getRHS())) == "blockDim.x");
    };
    return Operation->getOpcode() == BO_Add &&
           ((countsLanes(Left) && IsRowStart(Right)) ||
            (countsLanes(Right) && IsRowStart(Left)));
  }
  const VarDecl *Variable = variableOf(E);
  if (!Variable || !isUnchanging(Variable))
    return false;
  const auto *Param = dyn_cast<ParmVarDecl>(Variable);
  if (!Param)
    return Variable->hasInit() && countsLanes(Variable->getInit());
  const auto &Calls = Code.callsOf(cast<FunctionDecl>(Param->getDeclContext()));
  return !Calls.empty() && llvm::all_of(Calls, [&](const Position &Call) {
    const Expr *Given = argumentFor(cast<CallExpr>(Call.node()), Param);
    return Given && countsLanes(Given);
  });
}

/// `t / 32`, `t >> 5` or `t < 32`.
bool Convergence::isWarpNumber(const BinaryOperator *Operation) {
  std::optional<int64_t> By = constantOf(Operation->getRHS(), Code.context());
  if (!By)
    return false;
  BinaryOperatorKind Kind = Operation->getOpcode();
  bool CutsAtWarp = Kind == BO_Shr ? *By >= LaneBits
                    : Kind == BO_LE || Kind == BO_GT
                        ? *By % LanesPerWarp == LanesPerWarp - 1
                        : (Kind == BO_Div || Kind == BO_LT || Kind == BO_GE) &&
                              *By % LanesPerWarp == 0;
  return CutsAtWarp && countsLanes(Operation->getLHS());
}

bool Convergence::isUniformCall(const CallExpr *Call) {
  StringRef Name = calleeName(Call);
  if (Name.starts_with("__syncthreads") ||
      (Who == Team::Warp &&
       llvm::is_contained({"__any_sync", "__all_sync", "__ballot_sync"}, Name)))
    return true;
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || Name.contains_insensitive("atomic") ||
      Name.contains("clock") || Name.contains("rank") ||
      Name.contains("thread_index") || Name.starts_with("__nvvm_") ||
      !llvm::all_of(Call->children(),
                    [&](const Stmt *S) { return isUniform(S); }))
    return false;
  const FunctionDecl *Definition = Callee->getDefinition();
  if (Code.context().getSourceManager().isInSystemHeader(Callee->getLocation()))
    return true;
  if (!Definition || ++Steps > MaxSteps || !Open.insert(Definition).second)
    return false;
  bool IsUniform = isUniform(Definition->getBody());
  Open.erase(Definition);
  return IsUniform;
}

bool Convergence::isUniform(const Stmt *S) {
  if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
    return true;
  if (std::string Builtin = builtinOf(S); !Builtin.empty())
    return !StringRef(Builtin).starts_with("threadIdx") ||
           (Who == Team::Warp && Builtin != "threadIdx.x" &&
            Block.X % LanesPerWarp == 0);
  if (const auto *Operation = dyn_cast<BinaryOperator>(S))
    if (Who == Team::Warp && isWarpNumber(Operation))
      return true;
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return isUniformCall(Call);
  if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return Variable ? isUniform(Variable) : !isa<BindingDecl>(Name->getDecl());
  }
  return !isa<AsmStmt, CXXThisExpr, RecoveryExpr>(S) &&
         llvm::all_of(S->children(),
                      [&](const Stmt *Child) { return isUniform(Child); });
}

bool Convergence::isUniform(const VarDecl *Variable) {
  // All threads that read one address of memory that they share get one value.
  const auto *Owner = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  if (!Variable->hasLocalStorage() || !Owner ||
      Variable->hasAttr<CUDASharedAttr>())
    return Variable->getName() != "threadIdx";
  if (Varying.contains(Variable) || ++Steps > MaxSteps)
    return false;
  if (!Open.insert(Variable).second)
    return true;

  bool IsUniform = true;
  if (const auto *Param = dyn_cast<ParmVarDecl>(Variable); !Param)
    IsUniform = isUniform(Variable->getInit());
  else if (!Owner->hasAttr<CUDAGlobalAttr>())
    IsUniform = llvm::all_of(Code.callsOf(Owner), [&](const Position &Call) {
      return isUniform(argumentFor(cast<CallExpr>(Call.node()), Param));
    });
  std::vector<const Expr *> Changes = changesOf(Variable, Owner->getBody());
  size_t Placed = 0;
  walk(Owner, [&](const Position &At) {
    if (!IsUniform || !llvm::is_contained(Changes, At.node()))
      return;
    Placed += llvm::count(Changes, At.node());
    bool MetBarrier = false;
    IsUniform = isAssignment(At.node()) && isUniform(At.node()) &&
                isReachedInFunction(At, false, MetBarrier);
  });
  Open.erase(Variable);
  if (!IsUniform || Placed < Changes.size())
    Varying.insert(Variable);
  return !Varying.contains(Variable);
}

} // namespace smemlint::repair
