// Where a project's code depends on __CUDA_ARCH__, which nvcc defines for
// device code only.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_ARCHCONDITIONALS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_ARCHCONDITIONALS_H

#include "engine/clang/parse/Workarounds.h"
#include <vector>

namespace clang {
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace smemlint {

struct ArchConditionals {
  /// The preprocessor's uses of the macro itself.
  std::vector<clang::SourceLocation> Places;
  /// Each runs from a directive with such a use to the one that ends the skip.
  std::vector<clang::SourceRange> Skipped;
  /// The text that the host reads differently: conditionals on the macro, and
  /// uses of it or of any macro that such a conditional defines.
  std::vector<clang::SourceRange> Dependent;
};

/// Makes \p PP fill in \p Conditionals for the project's files.
void logArchConditionals(clang::Preprocessor &PP,
                         ArchConditionals &Conditionals);

/// Hides __CUDA_ARCH__ where only host code tests it, which spares a host pass.
void showHostCode(clang::ASTContext &Context,
                  const ArchConditionals &Conditionals, Workarounds &To);

/// Whether a host function, or anything that it names, is in dependent text.
bool needsHostPass(clang::ASTContext &Context,
                   const ArchConditionals &Conditionals);

/// Whether \p Function is a kernel or a function for the device alone.
bool runsOnlyOnDevice(const clang::FunctionDecl &Function);

} // namespace smemlint

#endif
