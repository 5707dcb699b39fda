#include "engine/clang/parse/ArchConditionals.h"
#include "engine/clang/text/Lexing.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace smemlint {
namespace {

/// As long as __CUDA_ARCH__, and never defined.
constexpr llvm::StringLiteral NoArch = "__HOST_ARCH__";

StringRef textOf(const SourceManager &Sources, SourceRange Range) {
  auto [File, Offset] = Sources.getDecomposedLoc(Range.getBegin());
  return Sources.getBufferData(File).slice(
      Offset, Sources.getFileOffset(Range.getEnd()));
}

/// Within one file, locations are ordered as their offsets are.
bool overlap(SourceRange A, SourceRange B) {
  return A.getBegin() <= B.getEnd() && B.getBegin() <= A.getEnd();
}

/// Such as __CUDA_ARCH_FEAT_SM90_ALL, which a suffix brings.
bool isArchFeature(StringRef Macro) {
  return Macro.starts_with("__CUDA_ARCH_") && Macro != "__CUDA_ARCH_LIST__";
}

class ConditionalLogger : public PPCallbacks {
public:
  ConditionalLogger(Preprocessor &PP, ArchConditionals &Conditionals)
      : PP(PP), Sources(PP.getSourceManager()), Conditionals(Conditionals),
        Arch(PP.getIdentifierInfo("__CUDA_ARCH__")), Macros({Arch}) {}

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    IsConditionDependent |= note(Name) && PP.isParsingIfOrElifDirective();
  }
  void Defined(const Token &Name, const MacroDefinition &,
               SourceRange) override {
    IsConditionDependent |= note(Name);
  }
  void Ifdef(SourceLocation Start, const Token &Name,
             const MacroDefinition &) override {
    if (note(Name))
      Open.insert(Start);
  }
  void Ifndef(SourceLocation Start, const Token &Name,
              const MacroDefinition &Definition) override {
    Ifdef(Start, Name, Definition);
  }
  void If(SourceLocation Start, SourceRange, ConditionValueKind) override {
    if (std::exchange(IsConditionDependent, false))
      Open.insert(Start);
  }
  void Elif(SourceLocation, SourceRange Condition, ConditionValueKind Value,
            SourceLocation Start) override {
    If(Start, Condition, Value);
  }

  /// Goes by the text, since the macros of a skipped branch count too.
  void Endif(SourceLocation End, SourceLocation Start) override {
    if (!Open.erase(Start))
      return;
    Conditionals.Dependent.emplace_back(Start, End);
    std::string Text = textOf(Sources, {Start, End}).str();
    for (const Directive &Each : directivesOf(Text))
      if (Each.Keyword == "define")
        Macros.insert(PP.getIdentifierInfo(Each.Operand));
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (!Conditionals.Places.empty() &&
        Range.fullyContains(Conditionals.Places.back()))
      Conditionals.Skipped.push_back(Range);
  }

private:
  /// Returns whether \p Name is a dependent macro in the project's code.
  bool note(const Token &Name) {
    if (!Macros.contains(Name.getIdentifierInfo()) &&
        !isArchFeature(Name.getIdentifierInfo()->getName()))
      return false;
    SourceLocation Place = Sources.getExpansionLoc(Name.getLocation());
    if (Sources.isInSystemHeader(Place))
      return false;
    if (Name.getIdentifierInfo() == Arch && Place == Name.getLocation())
      Conditionals.Places.push_back(Place);
    Conditionals.Dependent.emplace_back(Place);
    return true;
  }

  Preprocessor &PP;
  const SourceManager &Sources;
  ArchConditionals &Conditionals;
  const IdentifierInfo *Arch;
  llvm::DenseSet<const IdentifierInfo *> Macros;
  /// The starts of the dependent conditionals that are still open.
  llvm::DenseSet<SourceLocation> Open;
  bool IsConditionDependent = false;
};

/// Finds the innermost function around each test.
class EnclosingFunctions : public DynamicRecursiveASTVisitor {
public:
  EnclosingFunctions(const SourceManager &Sources,
                     const ArchConditionals &Conditionals)
      : Sources(Sources), Conditionals(Conditionals) {}

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (!Function->doesThisDeclarationHaveABody() || !Function->getBody())
      return true;
    SourceRange Body =
        Sources.getExpansionRange(Function->getBody()->getSourceRange())
            .getAsRange();
    for (SourceLocation Place : Conditionals.Places)
      if (overlap(Body, Place))
        Around[Place] = Function;
    return true;
  }

  /// A lambda with no attribute of its own runs where its function does.
  bool VisitLambdaExpr(LambdaExpr *Lambda) override {
    const auto *Device = Lambda->getCallOperator()->getAttr<CUDADeviceAttr>();
    return !Device || Device->isImplicit() ||
           VisitFunctionDecl(Lambda->getCallOperator());
  }

  std::map<SourceLocation, const FunctionDecl *> Around;

private:
  const SourceManager &Sources;
  const ArchConditionals &Conditionals;
};

bool runsOnlyOnHost(const FunctionDecl &Function) {
  return !Function.hasAttr<CUDADeviceAttr>() &&
         !Function.hasAttr<CUDAGlobalAttr>();
}

/// Whether \p Text is a whole conditional with launch code in it.
bool hidesLaunches(StringRef Text) {
  auto Has = [&](StringRef Word) { return Text.contains(Word); };
  return Text.drop_front().ltrim().starts_with("if") &&
         Text.rsplit('#').second.ltrim().starts_with("endif") &&
         (Has("<<<") || Has("cudaLaunch") || Has("cudaFuncSetAttribute") ||
          Has(" main("));
}

/// Collects the project's host functions, and the declarations that they lead
/// to.
class HostDeclarations : public DynamicRecursiveASTVisitor {
public:
  explicit HostDeclarations(ASTContext &Context)
      : Sources(Context.getSourceManager()) {
    ShouldVisitTemplateInstantiations = true;
    TraverseAST(Context);
    IsSeekingRoots = false;
    for (size_t I = 0; I < Found.size(); ++I)
      if (!isa<RecordDecl>(Found[I]))
        DynamicRecursiveASTVisitor::TraverseDecl(const_cast<Decl *>(Found[I]));
  }

  bool TraverseDecl(Decl *Declaration) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(Declaration);
    if (!Function)
      return DynamicRecursiveASTVisitor::TraverseDecl(Declaration);
    if (runsOnlyOnHost(*Function) && !Function->isDependentContext())
      Found.insert(Function);
    return true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    return add(Name->getDecl());
  }
  bool VisitMemberExpr(MemberExpr *Name) override {
    return add(Name->getMemberDecl());
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *Construction) override {
    return add(Construction->getConstructor());
  }
  bool VisitTypedefType(TypedefType *Name) override {
    return add(Name->getDecl());
  }
  bool VisitType(Type *Named) override { return add(Named->getAsRecordDecl()); }

  llvm::SetVector<const Decl *> Found;

private:
  bool add(const Decl *Named) {
    if (IsSeekingRoots || !Named ||
        Sources.isInSystemHeader(Named->getLocation()))
      return true;
    if (const auto *Function = dyn_cast<FunctionDecl>(Named)) {
      if (Function->isDefined(Function) && !runsOnlyOnDevice(*Function))
        Found.insert(Function);
    } else if (const auto *Record = dyn_cast<RecordDecl>(Named)) {
      if (Found.insert(Record))
        Found.insert_range(Record->fields());
    } else {
      Found.insert(Named);
    }
    return true;
  }

  const SourceManager &Sources;
  bool IsSeekingRoots = true;
};

} // namespace

bool runsOnlyOnDevice(const FunctionDecl &Function) {
  return !runsOnlyOnHost(Function) && !Function.hasAttr<CUDAHostAttr>();
}

void logArchConditionals(Preprocessor &PP, ArchConditionals &Conditionals) {
  PP.addPPCallbacks(std::make_unique<ConditionalLogger>(PP, Conditionals));
}

void showHostCode(ASTContext &Context, const ArchConditionals &Conditionals,
                  Workarounds &To) {
  if (Conditionals.Places.empty())
    return;
  const SourceManager &Sources = Context.getSourceManager();
  EnclosingFunctions Functions(Sources, Conditionals);
  Functions.TraverseAST(Context);
  for (SourceLocation Place : Conditionals.Places) {
    auto Hides = [&](SourceRange Range) {
      return overlap(Range, Place) && hidesLaunches(textOf(Sources, Range));
    };
    const FunctionDecl *Function = Functions.Around[Place];
    if (Function ? runsOnlyOnHost(*Function)
                 : llvm::any_of(Conditionals.Skipped, Hides))
      To.overwrite(Sources, Place, NoArch);
  }
}

bool needsHostPass(ASTContext &Context, const ArchConditionals &Conditionals) {
  if (Conditionals.Dependent.empty())
    return false;
  const SourceManager &Sources = Context.getSourceManager();
  return llvm::any_of(HostDeclarations(Context).Found, [&](const Decl *Used) {
    // A class is as dependent as the members that the host uses.
    SourceRange Text =
        Sources
            .getExpansionRange(isa<RecordDecl>(Used) ? Used->getLocation()
                                                     : Used->getSourceRange())
            .getAsRange();
    return llvm::any_of(Conditionals.Dependent, [&](SourceRange Dependent) {
      return overlap(Dependent, Text);
    });
  });
}

} // namespace smemlint
