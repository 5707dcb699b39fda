// Where a project's code depends on __CUDA_ARCH__, which nvcc defines for
// device code only.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_ARCHTESTS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_ARCHTESTS_H

#include "engine/clang/parse/Repairs.h"
#include <vector>

namespace clang {
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace smemlint {

struct ArchTests {
  /// The preprocessor's uses of the macro itself.
  std::vector<clang::SourceLocation> Places;
  /// Each runs from a directive with such a use to the one that ends the skip.
  std::vector<clang::SourceRange> Skipped;
  /// The text that the host reads differently: conditionals on the macro, and
  /// uses of it or of any macro that such a conditional defines.
  std::vector<clang::SourceRange> Dependent;
};

/// Makes \p PP fill in \p Tests for the project's files.
void logArchTests(clang::Preprocessor &PP, ArchTests &Tests);

/// Hides __CUDA_ARCH__ where only host code tests it, which spares a host pass.
void showHostCode(clang::ASTContext &Context, const ArchTests &Tests,
                  Repairs &To);

/// Whether a host function, or anything that it names, is in dependent text.
bool needsHostPass(clang::ASTContext &Context, const ArchTests &Tests);

/// The kernels that \p Tests left out of the parse altogether.
std::vector<clang::SourceLocation>
kernelsOfOtherArchs(const clang::SourceManager &Sources,
                    const ArchTests &Tests);

/// Whether \p Function is a kernel or a function for the device alone.
bool runsOnlyOnDevice(const clang::FunctionDecl &Function);

} // namespace smemlint

#endif
