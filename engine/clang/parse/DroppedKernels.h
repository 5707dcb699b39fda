// Finds the kernels that Clang passed over while it recovered from an error.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_DROPPEDKERNELS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_DROPPEDKERNELS_H

#include "engine/finding/Finding.h"
#include "clang/Basic/SourceLocation.h"
#include <set>

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace smemlint {

/// Where the project's files say __global__, themselves or through a macro.
using KernelMarks = std::set<clang::SourceLocation>;

/// Read from the text, since it has no declaration.
struct DroppedKernel {
  std::string Name;
  SourceSpan Where;
  bool MentionsShared = false;
};

void logKernelMarks(clang::Preprocessor &PP, KernelMarks &Marks);

/// The definitions at \p Marks of which \p Context has no trace.
std::vector<DroppedKernel> droppedKernels(clang::ASTContext &Context,
                                          KernelMarks Marks);

} // namespace smemlint

#endif
