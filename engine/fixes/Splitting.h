// Makes room for a barrier inside a statement, or inside a branch that only
// some threads take.

#ifndef SMEMLINT_ENGINE_FIXES_SPLITTING_H
#define SMEMLINT_ENGINE_FIXES_SPLITTING_H

#include "engine/fixes/Convergence.h"
#include "engine/fixes/SourceEditor.h"

namespace smemlint::repair {

/// Serves one candidate, in which it gives no name twice.
class Splitter {
public:
  Splitter(const SourceEditor &Editor, Convergence &Threads,
           std::string Barrier)
      : Editor(Editor), Threads(Threads), Barrier(std::move(Barrier)) {}

  /// Turns the statement `a = b;` into a read of `b`, the barrier and the
  /// write, and adds another barrier if \p AlsoAfter.
  Edits splitAssignment(const Position &At, bool AlsoAfter);

  /// Ends the `if` around the statement \p At just before it, and opens it
  /// again after the barrier.
  Edits splitGuard(const Position &At);

private:
  std::string freshName(const FunctionDecl *Function);
  std::optional<Position> repeatableGuard(const Position &At);
  Edits hoist(const DeclStmt *Declaration, const Position &Guard,
              std::vector<std::string> &Hoisted);

  const SourceEditor &Editor;
  Convergence &Threads;
  std::string Barrier;
  unsigned NamesTried = 0;
};

/// Null if the statement is not an assignment of a scalar.
const BinaryOperator *assignmentOf(const Stmt *S);

} // namespace smemlint::repair

#endif
