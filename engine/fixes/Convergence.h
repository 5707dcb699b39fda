// Tells from the syntax where all threads of a block, or of a warp, come by.
//
// Running a block shows that a barrier is safe for the inputs that were tried.
// This shows that no input makes threads disagree on reaching it.

#ifndef SMEMLINT_ENGINE_FIXES_CONVERGENCE_H
#define SMEMLINT_ENGINE_FIXES_CONVERGENCE_H

#include "engine/fixes/CodeIndex.h"
#include <set>

namespace smemlint::repair {

enum class Team : uint8_t { Block, Warp };

class Convergence {
public:
  Convergence(CodeIndex &Code, Team Who, Dim3 Block)
      : Code(Code), Who(Who), Block(Block) {}

  /// All of the team that has not exited gets there together, or none does.
  bool isReachedByAll(const Position &At);
  /// The whole team computes one value.
  bool isUniform(const Stmt *S);

private:
  bool isReachedInFunction(const Position &At, bool StopsAtBarrier,
                           bool &MetBarrier);
  bool mayLeaveApart(const Stmt *S, bool IsApart, bool Breaks, bool Continues,
                     bool Returns);
  bool isUniform(const VarDecl *Variable);
  bool isUniformCall(const CallExpr *Call);
  bool isWarpNumber(const BinaryOperator *Operation);
  bool countsLanes(const Expr *E);
  bool isTeamBarrier(const Stmt *S) const;

  CodeIndex &Code;
  Team Who;
  Dim3 Block;
  /// Those being judged, which are taken to be fine where they meet themselves.
  std::set<const Decl *> Open;
  std::set<const VarDecl *> Varying;
  unsigned Steps = 0;
};

/// The condition of a branch, a loop, `?:`, `&&` or `||`; otherwise null.
const Expr *conditionOf(const Stmt *S);
bool isLoop(const Stmt *S);

} // namespace smemlint::repair

#endif
