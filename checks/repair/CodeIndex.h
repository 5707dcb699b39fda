// Leads from a finding's places back to the syntax tree.

#ifndef SMEMLINT_CHECKS_REPAIR_CODEINDEX_H
#define SMEMLINT_CHECKS_REPAIR_CODEINDEX_H

#include "checks/finding/Finding.h"
#include "checks/lower/SourceMap.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace smemlint::repair {

using namespace clang;

/// A node and the way to it. Instantiations share nodes, so a node alone does
/// not tell its parent.
struct Position {
  const FunctionDecl *Function = nullptr;
  /// From the function's body down to the node.
  std::vector<const Stmt *> Path;

  const Stmt *node() const { return Path.back(); }
  /// Null for the body.
  const Stmt *parent() const {
    return Path.size() > 1 ? Path[Path.size() - 2] : nullptr;
  }
  Position up() const { return {Function, {Path.begin(), Path.end() - 1}}; }
  Position down(const Stmt *Child) const;
  /// Whether the node stands in a block, or is the body of a branch or loop.
  bool isStatement() const;
  /// The innermost statement that holds the node.
  Position statement() const;
};

/// A position, then each call on the way to it, innermost first.
using CallChain = std::vector<Position>;

class CodeIndex {
public:
  explicit CodeIndex(ASTContext &Context);

  ASTContext &context() const { return Context; }
  /// Where the analysis places \p Tokens.
  SourceSpan spanOf(SourceRange Tokens);

  /// The nodes at \p Where, in every instantiation; outer ones come first.
  std::vector<Position> find(const SourceSpan &Where);
  /// The innermost node at \p Where, with as many as can be found of the calls
  /// that the notes of \p Found with the role \p Calls name.
  CallChain chainTo(const SourceSpan &Where, const Finding &Found, Role Calls);
  const std::vector<Position> &callsOf(const FunctionDecl *Callee);
  /// The definition of the witness's kernel, if it is in this unit.
  const FunctionDecl *kernelOf(const Witness &Evidence);
  /// The definitions of the project's functions, but for templates.
  ArrayRef<const FunctionDecl *> functions() const { return Functions; }

private:
  void collect(const Decl *D);

  ASTContext &Context;
  ir::Unit Places;
  lowering::SourceMap Map;
  std::vector<const FunctionDecl *> Functions;
  std::map<const FunctionDecl *, std::vector<Position>> Calls;
};

/// Visits \p Root and all below it, but not the bodies of lambdas.
void walk(const Stmt *Root, llvm::function_ref<void(const Stmt *)> Visit);
void walk(const FunctionDecl *Function,
          llvm::function_ref<void(const Position &)> Visit);
bool contains(const Stmt *Root, llvm::function_ref<bool(const Stmt *)> Test);

/// The definition that \p Call calls, if it is a direct call and has one.
const FunctionDecl *definitionCalledBy(const Stmt *Call);
/// Empty for what is not a direct call of a plainly named function.
StringRef calleeName(const Stmt *Call);
/// Null if the call has no such argument.
const Expr *argumentFor(const CallExpr *Call, const ParmVarDecl *Param);

/// Without parentheses, implicit conversions and copies.
const Expr *bare(const Expr *E);
/// The variable that \p S is, if it is nothing more.
const VarDecl *variableOf(const Stmt *S);
bool mentions(const Stmt *Root, const VarDecl *Variable);
/// The expressions below \p Root that assign to \p Variable or a part of it, or
/// that hand it out so that it may be assigned.
std::vector<const Expr *> changesOf(const VarDecl *Variable, const Stmt *Root);
/// A local variable or a parameter that keeps its first value.
bool isUnchanging(const VarDecl *Variable);
std::optional<int64_t> constantOf(const Expr *E, const ASTContext &Context);
/// "threadIdx.x" and the like; empty for anything else.
std::string builtinOf(const Stmt *S);

/// The place of the first note with that role; nowhere if there is none.
SourceSpan placeOf(const Finding &Found, Role Why);

} // namespace smemlint::repair

#endif
