// One run of Clang's parser, over a source file or a header to precompile.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_COMPILATION_H
#define SMEMLINT_ENGINE_CLANG_PARSE_COMPILATION_H

#include "engine/clang/parse/PrecompiledStore.h"
#include "engine/clang/parse/ProblemCollector.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace smemlint {

struct Compilation {
  std::string Path;
  std::vector<std::string> Flags;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
  /// The path in Files of the precompiled header to start from, if any.
  std::string Precompiled;
  Workarounds Applied;
  /// As in ParseRequest.
  llvm::ArrayRef<std::string> Instantiations;
  /// The project's files do not see __CUDA_ARCH__, and device code has no body.
  bool IsHostPass = false;
  /// Called at PausePragma. It may change the text that follows.
  std::function<void(const ParseLog &)> AtPause;
};

/// Fails if the header has an error.
llvm::Expected<CompiledHeader> precompile(const Compilation &Job);

/// Runs only the preprocessor's directives. A failure leaves the result empty.
SeenLines seenLines(const Compilation &Job);

/// Runs only the preprocessor, and hashes what the project's files expand to.
size_t tokenHash(const Compilation &Job);

/// Parses the file and, unless that fails, calls \p Use while the AST lives.
llvm::Error
compile(const Compilation &Job,
        llvm::function_ref<void(clang::ASTContext &, ParseLog &)> Use);

} // namespace smemlint

#endif
