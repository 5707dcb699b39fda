#include "checks/parse/Repairs.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace smemlint {
namespace {

/// As long as __CUDA_ARCH__, and never defined.
constexpr llvm::StringLiteral NoArch = "__HOST_ARCH__";
constexpr llvm::StringLiteral Shared = "__shared__";
/// Both come from the prelude.
constexpr llvm::StringLiteral DisguisedShared = "__smemlint";
constexpr llvm::StringLiteral SharedMark = "smemlint shared";

StringRef textFrom(const SourceManager &Sources, SourceLocation Place) {
  auto [File, Offset] = Sources.getDecomposedLoc(Place);
  return Sources.getBufferData(File).substr(Offset);
}

StringRef textOf(const SourceManager &Sources, SourceRange Range) {
  return textFrom(Sources, Range.getBegin())
      .take_front(Sources.getFileOffset(Range.getEnd()) -
                  Sources.getFileOffset(Range.getBegin()));
}

/// Within one file, locations are ordered as their offsets are.
bool contains(SourceRange Range, SourceLocation Place) {
  return Range.getBegin() <= Place && Place <= Range.getEnd();
}

/// Finds the innermost function around each test.
class EnclosingFunctions : public DynamicRecursiveASTVisitor {
public:
  EnclosingFunctions(const SourceManager &Sources, const ArchTests &Tests)
      : Sources(Sources), Tests(Tests) {}

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (!Function->doesThisDeclarationHaveABody() || !Function->getBody())
      return true;
    SourceRange Body =
        Sources.getExpansionRange(Function->getBody()->getSourceRange())
            .getAsRange();
    for (SourceLocation Place : Tests.Places)
      if (contains(Body, Place))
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
  const ArchTests &Tests;
};

/// Whether \p Text is a whole conditional with launch code in it.
bool hidesLaunches(StringRef Text) {
  auto Has = [&](StringRef Word) { return Text.contains(Word); };
  return Text.drop_front().ltrim().starts_with("if") &&
         Text.rsplit('#').second.ltrim().starts_with("endif") &&
         (Has("<<<") || Has("cudaLaunch") || Has("cudaFuncSetAttribute") ||
          Has(" main("));
}

class SharedRestorer : public DynamicRecursiveASTVisitor {
public:
  SharedRestorer() { ShouldVisitTemplateInstantiations = true; }

  bool VisitVarDecl(VarDecl *Variable) override {
    const auto *Mark = Variable->getAttr<AnnotateAttr>();
    if (!Mark || Mark->getAnnotation() != SharedMark)
      return true;
    Variable->addAttr(CUDASharedAttr::CreateImplicit(Variable->getASTContext(),
                                                     Mark->getRange()));
    Variable->setStorageClass(SC_Static);
    Variable->setInit(nullptr);
    return true;
  }
};

} // namespace

void Repairs::overwrite(const SourceManager &Sources, SourceLocation Place,
                        StringRef Word) {
  Words[Sources.getFilename(Place).str()][Sources.getFileOffset(Place)] = Word;
}

void showHostCode(ASTContext &Context, const ArchTests &Tests, Repairs &To) {
  if (Tests.Places.empty())
    return;
  const SourceManager &Sources = Context.getSourceManager();
  EnclosingFunctions Functions(Sources, Tests);
  Functions.TraverseAST(Context);
  for (SourceLocation Place : Tests.Places) {
    auto Hides = [&](SourceRange Range) {
      return contains(Range, Place) && hidesLaunches(textOf(Sources, Range));
    };
    const FunctionDecl *Function = Functions.Around[Place];
    if (Function ? !Function->hasAttr<CUDADeviceAttr>() &&
                       !Function->hasAttr<CUDAGlobalAttr>()
                 : llvm::any_of(Tests.Skipped, Hides))
      To.overwrite(Sources, Place, NoArch);
  }
}

std::vector<SourceLocation> kernelsOfOtherArchs(const SourceManager &Sources,
                                                const ArchTests &Tests) {
  std::vector<SourceLocation> Kernels;
  for (SourceRange Range : Tests.Skipped) {
    StringRef Text = textOf(Sources, Range);
    // The other branch of a conditional usually has a kernel of the same name.
    if (!Text.rsplit('#').second.ltrim().starts_with("endif"))
      continue;
    if (size_t At = Text.find("__global__"); At != StringRef::npos)
      Kernels.push_back(Range.getBegin().getLocWithOffset(At));
  }
  return Kernels;
}

void disguiseSharedVariable(const SourceManager &Sources, SourceLocation Name,
                            Repairs &To) {
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Name);
  StringRef Before = Sources.getBufferData(File).take_front(Offset);
  size_t At = Before.rfind(Shared);
  if (At != StringRef::npos && !Before.substr(At).contains(';'))
    To.overwrite(Sources, Sources.getComposedLoc(File, At), DisguisedShared);
}

void restoreSharedVariables(ASTContext &Context) {
  SharedRestorer().TraverseAST(Context);
}

void escapeRegister(const SourceManager &Sources, SourceLocation Place,
                    Repairs &To) {
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Place);
  StringRef Before = Sources.getBufferData(File).take_front(Offset + 1);
  // The second percent sign takes the place of the space before the first.
  size_t At = Before.rfind(" %");
  if (At != StringRef::npos && llvm::all_of(Before.substr(At + 2), isLetter))
    To.overwrite(Sources, Sources.getComposedLoc(File, At), "%");
}

void defineAbsentName(const SourceManager &Sources, SourceLocation Place,
                      Repairs &To) {
  static constexpr llvm::StringLiteral DeclarationStarts[] = {
      "__device__", "__global__", "__host__", "auto", "bool",
      "char",       "double",     "float",    "int",  "long",
      "short",      "unsigned",   "void"};
  static constexpr llvm::StringLiteral Specifiers[] = {
      "__forceinline__", "const", "constexpr", "inline", "static"};
  static constexpr llvm::StringLiteral HandleEndings[] = {
      "Comm_t", "Descriptor_t", "Generator_t", "Handle", "Handle_t"};
  StringRef Text = textFrom(Sources, Sources.getSpellingLoc(Place));
  auto TakeWord = [&] {
    StringRef Word =
        Text.take_while([](char C) { return isAsciiIdentifierContinue(C); });
    Text = Text.drop_front(Word.size()).ltrim();
    return Word;
  };
  StringRef Name = TakeWord(), Next = TakeWord();
  // One member of unknown type would cost every use of its class.
  if (llvm::any_of(HandleEndings,
                   [&](StringRef End) { return Name.ends_with(End); })) {
    To.Macros[Name.str()] = "__typeof__((void *)0)";
    return;
  }
  while (llvm::is_contained(Specifiers, Next))
    Next = TakeWord();
  // A variable's decoration could be its alignment or its memory space, so only
  // a function's may go.
  bool IsFunction = Text.substr(Text.find_first_of("(;=[{")).starts_with("(");
  if (Name.empty() || Name != Name.upper() || !IsFunction ||
      !llvm::is_contained(DeclarationStarts, Next))
    return;
  To.Macros[Name.str()] = Name.contains("DEVICE") ? "__host__ __device__" : "";
}

} // namespace smemlint
