// Walks the declarations that the project's files make outside functions.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_PROJECTDECLARATIONS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_PROJECTDECLARATIONS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

namespace smemlint {

/// Goes into namespaces, classes and class templates, in the order of the text.
inline std::vector<clang::Decl *>
projectDeclarations(const clang::ASTContext &Context) {
  using namespace clang;
  std::vector<Decl *> All;
  std::vector<Decl *> Pending(Context.getTraversalScope().rbegin(),
                              Context.getTraversalScope().rend());
  while (!Pending.empty()) {
    Decl *Next = All.emplace_back(Pending.back());
    Pending.pop_back();
    if (const auto *Template = dyn_cast<ClassTemplateDecl>(Next))
      Next = Template->getTemplatedDecl();
    if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(Next))
      llvm::append_range(Pending,
                         llvm::reverse(llvm::to_vector(
                             cast<DeclContext>(Next)->noload_decls())));
  }
  return All;
}

} // namespace smemlint

#endif
