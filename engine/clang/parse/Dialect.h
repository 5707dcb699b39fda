// The compiler flags that make Clang read a file as nvcc would.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_DIALECT_H
#define SMEMLINT_ENGINE_CLANG_PARSE_DIALECT_H

#include "engine/clang/parse/Flags.h"
#include "engine/clang/parse/Parse.h"

namespace smemlint {

enum class Language : uint8_t { Cuda, Cxx, C };

struct Dialect {
  /// Everything that the library's headers depend on. Files that agree on these
  /// share precompiled headers.
  std::vector<std::string> LibraryFlags;
  /// What the file itself needs as well.
  std::vector<std::string> ProjectFlags;
  /// The include folders among them, as absolute paths.
  std::vector<std::string> Folders;
};

/// Those that the code is compiled for: sm_80, if none was named.
std::vector<VirtualArch> virtualArchs(const ParseRequest &Request);

/// The architecture that \p Request is parsed for.
VirtualArch parsedArch(const ParseRequest &Request);

/// The -U and -D flags that turn the macros of one architecture into another's.
std::vector<std::string> flagsToChangeArch(const VirtualArch &From,
                                           const VirtualArch &To);

/// The language that the flags or the file's name give. Headers count as CUDA.
Language namedLanguage(const ParseRequest &Request);

llvm::Expected<Dialect> chooseDialect(const ParseRequest &Request,
                                      Language Kind);

} // namespace smemlint

#endif
