// Lowers the body of one function. The members are defined by subject:
// statements, scalars, places, aggregates, calls and error recovery.

#ifndef SMEMLINT_ENGINE_CLANG_LOWER_FUNCTIONLOWERING_H
#define SMEMLINT_ENGINE_CLANG_LOWER_FUNCTIONLOWERING_H

#include "engine/clang/lower/UnitLowering.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/MapVector.h"

namespace smemlint::lowering {

bool hasUsableBody(const clang::FunctionDecl *FD);

/// Fills in the body of \p F, whose signature is that of \p FD.
void lowerBody(UnitLowering &U, const clang::FunctionDecl *FD, ir::Function &F);

/// What an lvalue stands for.
struct LValue {
  enum Storage : uint8_t {
    /// Node is the address.
    Memory,
    /// Node is the Get of a variable's register.
    Register,
    /// Node is a scalar that is not in memory until its address is wanted.
    Value
  };
  Storage Kind = Memory;
  NodeId Node = Nothing;
  clang::QualType Ty;
  clang::SourceRange Range;
  /// The variable or field, if the lvalue is one.
  const clang::ValueDecl *Decl = nullptr;
  /// For a bit-field: its width, and where it starts in the unit at Node.
  uint8_t NumBits = 0, FirstBit = 0;
  bool IsPacked = false;
  ir::EnclosingStruct Within;
};

/// A call of a function that is known by its declaration.
struct CallSite {
  const clang::Expr *Whole = nullptr;
  const clang::FunctionDecl *Callee = nullptr;
  /// The object of a method, or a pointer to it.
  const clang::Expr *Object = nullptr;
  llvm::ArrayRef<const clang::Expr *> Args;
  /// Where a constructed object or an aggregate result goes. It is cheap.
  NodeId Result = Nothing;
};

using VariableSet = llvm::DenseSet<const clang::ValueDecl *>;

class FunctionLowering {
public:
  /// Scalars not in \p InMemory get registers. One whose address turns out to
  /// be needed is added to the set, and the result must then be thrown away.
  FunctionLowering(UnitLowering &U, const clang::FunctionDecl *FD,
                   VariableSet &InMemory);

  NodeId body(ir::Function &F);

  // Scalars.

  /// The value of \p E, read if it is an lvalue; an aggregate's address.
  NodeId value(const clang::Expr *E);
  NodeId value(const clang::Expr *E, Type Ty) { return B.cast(Ty, value(E)); }
  /// Evaluates \p E only for its effects.
  NodeId discard(const clang::Expr *E);
  /// A pure function of \p Args, the same wherever \p Name is.
  NodeId opaque(Type Ty, llvm::StringRef Name, llvm::ArrayRef<NodeId> Args);
  NodeId input(Type Ty, const llvm::Twine &Text, clang::SourceRange Range);
  NodeId unmodelled(Type Ty, const llvm::Twine &Reason,
                    ir::UnknownEffects Effects, clang::SourceRange Range,
                    llvm::ArrayRef<NodeId> Args = {});
  LocId loc(const clang::Stmt *S) {
    return U.Sources.locate(S->getSourceRange());
  }

  // Places.

  LValue lvalue(const clang::Expr *E);
  NodeId address(const LValue &P);
  NodeId address(const clang::Expr *E) { return address(lvalue(E)); }
  NodeId load(const LValue &P);
  NodeId store(const LValue &P, NodeId Value,
               ir::AccessFlags Flags = ir::PlainAccess);
  LValue member(const LValue &Object, const clang::FieldDecl *Field);
  LValue base(const LValue &Object, clang::QualType Base);
  /// Makes \p P fit to be used more than once.
  LValue hold(LValue P, Steps &S);
  NodeId havoc(NodeId Address, uint64_t Bytes, clang::SourceRange Range);
  NodeId temporary(clang::QualType T);

  // Aggregates and calls.

  /// Gives \p To, which is of any type, the value of \p Init.
  NodeId initialize(const LValue &To, const clang::Expr *Init);
  NodeId copy(const LValue &To, const LValue &From, clang::SourceRange Range);
  NodeId zero(const LValue &To);
  /// What to pass for a parameter of type \p Param.
  NodeId argument(const clang::Expr *E, clang::QualType Param);
  /// The address of a method's object.
  NodeId object(const clang::Expr *E);
  /// Havocs what a callee that we cannot see may write through \p Arg.
  NodeId havocPointee(const clang::Expr *Arg);
  /// Calls \p Closure, whose class `takesNothing`.
  NodeId invoke(const clang::Expr *Closure);
  /// Calls the function itself, and no model of it.
  NodeId plainCall(const CallSite &Site);
  /// If \p Arg is a lambda, havocs what a call that we cannot see may change.
  NodeId escapeLambda(const clang::Expr *Arg);
  /// A call of a host function that cannot be told.
  NodeId unknownCall(llvm::ArrayRef<NodeId> Args);
  /// What may run when the smart pointer \p Owner lets go of its object.
  NodeId releasePointee(const LValue &Owner);

  UnitLowering &U;
  Builder B;
  const Side Runs;

private:
  /// Counts one level of nesting for as long as it lives.
  class Nesting {
  public:
    explicit Nesting(FunctionLowering &F) : Depth(++F.Depth) {}
    ~Nesting() { --Depth; }
    /// The stack, here and in every later stage, has to hold the tree.
    bool isTooDeep() const { return Depth > 400; }

  private:
    unsigned &Depth;
  };

  struct GotoTarget {
    uint32_t Label = 0;
    bool IsBehind = false;
    /// Ends a trip of the loop that backward jumps make.
    std::optional<uint32_t> Again;
  };

  struct Cleanup {
    NodeId Call;
    /// Labels are numbered from the outside in.
    uint32_t InnermostLabel;
    const clang::VarDecl *Variable;
    const clang::Stmt *Scope;
  };

  // Functions.cpp
  NodeId bindParameters(const ir::Function &F);
  NodeId constructorInitializers(const clang::CXXConstructorDecl *Constructor);

  // Statements.cpp
  NodeId statement(const clang::Stmt *S);
  NodeId unscopedStatement(const clang::Stmt *S);
  NodeId compound(const clang::CompoundStmt *Block, bool YieldsLast = false);
  NodeId ifStatement(const clang::IfStmt *If);
  NodeId loop(const clang::Stmt *Whole, const clang::Stmt *Declaration,
              const clang::Expr *Condition,
              llvm::ArrayRef<const clang::Stmt *> Body,
              const clang::Expr *Step);
  NodeId switchStatement(const clang::SwitchStmt *Switch);
  NodeId returnStatement(const clang::ReturnStmt *Return);
  GotoTarget &gotoTarget(const clang::LabelDecl *Label);

  // Declarations.cpp
  NodeId declare(const clang::VarDecl *VD, clang::SourceRange Statement);
  NodeId declareStatic(const clang::VarDecl *VD);
  LValue allocate(const clang::VarDecl *VD);

  // Scalars.cpp
  NodeId scalar(const clang::Expr *E);
  std::optional<NodeId> fold(const clang::Expr *E);
  std::optional<NodeId> constant(const clang::APValue *Value,
                                 clang::QualType T);
  NodeId conversion(const clang::CastExpr *Cast);
  NodeId unary(const clang::UnaryOperator *E);
  NodeId binary(const clang::BinaryOperator *E);
  NodeId arithmetic(clang::BinaryOperatorKind Kind, clang::QualType T,
                    NodeId Left, NodeId Right);
  NodeId advance(Op Kind, NodeId Pointer, clang::QualType Element,
                 NodeId Count);
  /// An assignment, `++` or `--` of \p Target; yields the expression's value.
  NodeId modify(const clang::Expr *E, LValue Target, bool WantValue = true);
  NodeId conditional(const clang::AbstractConditionalOperator *E, Type Ty,
                     llvm::function_ref<NodeId(const clang::Expr *)> Arm);
  NodeId newExpression(const clang::CXXNewExpr *New);

  // LValues.cpp
  LValue variable(const clang::ValueDecl *D, const clang::Expr *Use);
  std::optional<NodeId> constantVariable(const clang::VarDecl *VD);
  LValue memberExpression(const clang::MemberExpr *E);
  LValue castLValue(const clang::CastExpr *Cast);
  /// What the reference \p P refers to, or else \p P.
  LValue referent(const LValue &P);
  LValue after(NodeId Effects, LValue P);
  NodeId adjustToBase(const clang::CastExpr *Cast, NodeId Address);
  NodeId thisPointer();

  // Aggregates.cpp
  NodeId aggregate(const LValue &To, const clang::Expr *E);
  NodeId initializerList(const LValue &To, const clang::Expr *Whole,
                         llvm::ArrayRef<clang::Expr *> Inits,
                         const clang::Expr *Filler,
                         const clang::FieldDecl *UnionField);
  NodeId construct(const LValue &To, const clang::CXXConstructExpr *E);
  NodeId forEachElement(const LValue &Array, clang::QualType Element,
                        uint64_t First,
                        llvm::function_ref<NodeId(const LValue &)> Body);

  // Calls.cpp
  LValue call(const clang::CallExpr *E, NodeId Result = Nothing);
  LValue call(const CallSite &Site);
  NodeId indirectCall(const clang::CallExpr *E, NodeId Result);
  NodeId callThrough(NodeId Pointer, const clang::FunctionProtoType *Prototype,
                     const CallSite &Site, NodeId Object = Nothing);
  NodeId unseenCall(const CallSite &Site, const llvm::Twine &Reason);
  NodeId launch(const clang::CUDAKernelCallExpr *E);
  NodeId functionAddress(const clang::FunctionDecl *Callee,
                         bool WantLibraryBody = false);
  /// Passes this function's own parameters on to \p Callee.
  NodeId forwardTo(const clang::FunctionDecl *Callee, NodeId Object);

  // Destructors.cpp
  NodeId destroy(const LValue &P);
  /// \p Object is an object, or a pointer to one.
  NodeId destroyThrough(const clang::Expr *Object);
  void scheduleDestructor(const clang::VarDecl *VD, const LValue &P);
  /// Ends the variables of Scope.
  NodeId endScope();
  NodeId endVariablesNotAt(const clang::LabelDecl *Label);
  /// Ends the variables on the way, and jumps.
  NodeId leaveTo(uint32_t Label, LocId Loc);

  // VirtualCalls.cpp
  NodeId setVirtualTable(const clang::CXXRecordDecl *Class);
  NodeId virtualCall(const CallSite &Site);

  // Recovery.cpp
  /// Stands in for \p S, which is valid code that has no lowering.
  NodeId unsupported(const clang::Stmt *S, Type Ty, llvm::StringRef What = {});
  /// Stands in for any statements that Clang dropped between two tokens.
  NodeId lostBetween(clang::SourceLocation After, clang::SourceLocation Before);
  NodeId lostAt(const clang::NullStmt *Null);
  /// What \p Text may have done, going by its tokens.
  NodeId lostText(llvm::StringRef Text, Type Ty, clang::SourceRange Range,
                  ir::UnknownEffects Effects = ir::NoEffects);
  NodeId clobber(const clang::ValueDecl *D, llvm::StringRef Reason,
                 clang::SourceRange Range);

  // BrokenExpressions.cpp
  /// Stands in for \p E, which an error left without a meaning.
  NodeId broken(const clang::Expr *E);
  std::optional<NodeId> brokenGuard(const clang::Expr *E);
  /// Builds a dim3 from sizes that an error left without a type.
  std::optional<NodeId> brokenDimensions(const LValue &To,
                                         const clang::Expr *E);
  std::optional<NodeId> brokenQuery(llvm::StringRef Text,
                                    clang::SourceRange Range);
  NodeId brokenDeclaration(const clang::VarDecl *VD,
                           clang::SourceRange Statement);

  const clang::FunctionDecl *Current;
  VariableSet &InMemory;
  /// Whether Clang may have dropped code from this function.
  const bool MayHaveGaps;
  /// In the order of declaration.
  llvm::MapVector<const clang::ValueDecl *, LValue> Variables;
  llvm::DenseMap<const clang::OpaqueValueExpr *, LValue> OpaqueValues;
  llvm::DenseMap<const clang::SwitchCase *, uint32_t> CaseLabels;
  llvm::DenseMap<const clang::LabelDecl *, GotoTarget> GotoTargets;
  /// Inputs that stand for queries on broken types, by their text.
  llvm::StringMap<NodeId> Queries;
  /// For the variables in scope, in the order of declaration.
  llvm::SmallVector<Cleanup> Cleanups;
  /// The innermost statement that can declare variables.
  const clang::Stmt *Scope = nullptr;
  /// Runs before the body.
  Steps Prologue;
  llvm::SmallVector<NodeId> Parameters;
  NodeId ResultAddress = Nothing;
  /// The object of the method, or of the member initialiser being lowered.
  LValue This;
  uint32_t ResultRegister = 0, ReturnLabel = 0, BreakLabel = 0,
           ContinueLabel = 0;
  unsigned Depth = 0;
};

/// \p E without the wrappers that mean nothing at run time.
const clang::Expr *unwrap(const clang::Expr *E);

inline clang::QualType withoutPointer(clang::QualType T) {
  return T->isPointerType() ? T->getPointeeType() : T;
}

/// Whether \p Class is a lambda's, with no parameters and no aggregate result.
bool takesNothing(const clang::CXXRecordDecl *Class);

/// The operand that \p E assigns, increments or decrements, or null.
const clang::Expr *modifiedOperand(const clang::Expr *E);

} // namespace smemlint::lowering

#endif
