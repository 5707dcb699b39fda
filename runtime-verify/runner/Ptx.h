// The PTX that nvcc makes of the user's file. Working on it, and not on the
// source, reaches every kernel and access, whether static, in a template, a
// macro or a library, and runs none of the user's host code.

#ifndef SMEMLINT_RUNTIME_VERIFY_RUNNER_PTX_H
#define SMEMLINT_RUNTIME_VERIFY_RUNNER_PTX_H

#include "runtime-verify/runner/Plan.h"

namespace smemlint::runner {

/// A statement, a directive, or a piece of one that spans lines.
struct PtxLine {
  std::string Text;
  /// Where in the user's files it comes from, or else where in a library.
  std::string File;
  unsigned Line = 0;
};

using PtxModule = std::vector<PtxLine>;

/// Drops comments and debug data other than lines. Code inlined from a library
/// moves out to the user's call, where findings are placed too.
PtxModule readPtx(std::string_view Text);
std::string print(const PtxModule &Module);

/// The name of the kernel that starts at \p Line; empty if none does.
std::string_view entryName(const PtxLine &Line);

/// nvcc's name for the kernel that Clang calls \p Symbol; empty if there is no
/// such kernel, or more than one.
std::string findKernel(const PtxModule &Module, const std::string &Symbol);

/// Makes a grid of one block behave as the witness's block of its grid.
void pinBlock(PtxModule &Module, const Variant &Launch);

} // namespace smemlint::runner

#endif
