#include "engine/clang/parse/Instantiations.h"
#include "engine/clang/parse/ProjectDeclarations.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace smemlint {

static bool awaitsDefaults(const FunctionTemplateDecl &Template) {
  const TemplateParameterList &Parameters = *Template.getTemplateParameters();
  return Template.getTemplatedDecl()->hasAttr<CUDAGlobalAttr>() &&
         Template.isThisDeclarationADefinition() && !Template.isInvalidDecl() &&
         Template.specializations().empty() &&
         Parameters.getMinRequiredArguments() == 0 &&
         !Parameters.hasParameterPack();
}

void instantiateWithDefaults(Sema &Analysis) {
  // Sema needs a scope in which to declare the built-ins that a body uses.
  llvm::SaveAndRestore Outermost(Analysis.TUScope, Analysis.getCurScope());
  for (Decl *Each : projectDeclarations(Analysis.Context)) {
    auto *Template = dyn_cast<FunctionTemplateDecl>(Each);
    if (!Template || !awaitsDefaults(*Template))
      continue;
    SourceLocation At = Template->getLocation();
    TemplateArgumentListInfo NoArguments(At, At);
    sema::TemplateDeductionInfo Info(At);
    FunctionDecl *Kernel = nullptr;
    if (Analysis.DeduceTemplateArguments(Template, &NoArguments, Kernel, Info,
                                         /*IsAddressOfFunction=*/true) ==
        TemplateDeductionResult::Success)
      Analysis.InstantiateFunctionDefinition(At, Kernel, /*Recursive=*/true,
                                             /*DefinitionRequired=*/false,
                                             /*AtEndOfTU=*/true);
  }
}

/// \p Text within the namespaces around \p Declared, where the names of its
/// arguments mean what they do there.
static std::string inNamespaceOf(const Decl &Declared, std::string Text) {
  for (const DeclContext *Outer = Declared.getDeclContext(); Outer;
       Outer = Outer->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Outer))
      Text = ("namespace " + Space->getName() + " { " + Text + " }").str();
  return Text;
}

std::string instantiationsText(ASTContext &Context,
                               ArrayRef<std::string> Wanted) {
  if (Wanted.empty())
    return "";
  std::vector<Decl *> Declarations = projectDeclarations(Context);
  std::string Text;
  for (auto [Position, Entry] : llvm::enumerate(Wanted)) {
    StringRef Name = StringRef(Entry).split('<').first.rtrim().ltrim(':');
    auto IsNamed = [&](const Decl *Each) {
      return isa<FunctionTemplateDecl, ClassTemplateDecl>(Each) &&
             ("::" + cast<NamedDecl>(Each)->getQualifiedNameAsString())
                 .ends_with(("::" + Name).str());
    };
    if (auto Found = llvm::find_if(Declarations, IsNamed);
        Found != Declarations.end())
      Text += inNamespaceOf(**Found, "static const auto __smemlint_instance" +
                                         std::to_string(Position) + " = &" +
                                         Entry + ";") +
              "\n";
  }
  return Text.empty()
             ? ""
             : ("\n\n#line 1 \"" + InstantiationsFile + "\"\n" + Text).str();
}

} // namespace smemlint
