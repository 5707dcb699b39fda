// What a parse has learnt that would make a second one more faithful to nvcc.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_WORKAROUNDS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_WORKAROUNDS_H

#include "clang/Basic/SourceLocation.h"
#include <map>
#include <string>

namespace clang {
class ASTContext;
} // namespace clang

namespace smemlint {

struct Workarounds {
  /// Allow launches from device code, and `extern __shared__` of any type.
  /// Clang then takes a launch in any lambda for a device launch, so this is
  /// off until a file needs it.
  bool RelocatableCode = false;
  /// A name from a library that the file may not include is in the way.
  bool WithoutLibraryLayers = false;
  /// By file and offset, a word to write over one of the same length, so that
  /// no location moves.
  std::map<std::string, std::map<unsigned, llvm::StringRef>> Words;
  /// Macros that an absent header must have defined, with their values.
  std::map<std::string, std::string> Macros;

  bool operator==(const Workarounds &) const = default;
  void overwrite(const clang::SourceManager &Sources,
                 clang::SourceLocation Place, llvm::StringRef Word);
};

/// nvcc ignores the constructor of a shared variable, where Clang rejects the
/// variable. This makes the one named at \p Name an ordinary, marked local.
void disguiseSharedVariable(const clang::SourceManager &Sources,
                            clang::SourceLocation Name, Workarounds &To);

/// Makes the marked variables shared again.
void restoreSharedVariables(clang::ASTContext &Context);

/// Rewrites `%laneid`, at \p Place in an asm string, as `%%laneid`.
void escapeRegister(const clang::SourceManager &Sources,
                    clang::SourceLocation Place, Workarounds &To);

/// Defines the unknown type name at \p Place, where a guess cannot change what
/// a kernel does: a library's handle, or a macro as in `EXPORT void f()`.
void defineAbsentName(const clang::SourceManager &Sources,
                      clang::SourceLocation Place, Workarounds &To);

} // namespace smemlint

#endif
