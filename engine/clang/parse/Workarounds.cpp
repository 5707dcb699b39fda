#include "engine/clang/parse/Workarounds.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace smemlint {
namespace {

constexpr llvm::StringLiteral Shared = "__shared__";
/// Both come from the prelude.
constexpr llvm::StringLiteral DisguisedShared = "__smemlint";
constexpr llvm::StringLiteral SharedMark = "smemlint shared";

StringRef textFrom(const SourceManager &Sources, SourceLocation Place) {
  auto [File, Offset] = Sources.getDecomposedLoc(Place);
  return Sources.getBufferData(File).substr(Offset);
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

void Workarounds::overwrite(const SourceManager &Sources, SourceLocation Place,
                            StringRef Word) {
  Words[Sources.getFilename(Place).str()][Sources.getFileOffset(Place)] = Word;
}

void disguiseSharedVariable(const SourceManager &Sources, SourceLocation Name,
                            Workarounds &To) {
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
                    Workarounds &To) {
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Place);
  StringRef Before = Sources.getBufferData(File).take_front(Offset + 1);
  // The second percent sign takes the place of the space before the first.
  size_t At = Before.rfind(" %");
  if (At != StringRef::npos && llvm::all_of(Before.substr(At + 2), isLetter))
    To.overwrite(Sources, Sources.getComposedLoc(File, At), "%");
}

void defineAbsentName(const SourceManager &Sources, SourceLocation Place,
                      Workarounds &To) {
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
