// Parses one source file as nvcc would, and lowers it.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_PARSE_H
#define SMEMLINT_ENGINE_CLANG_PARSE_PARSE_H

#include "engine/finding/Finding.h"
#include "engine/ir/IR.h"
#include "llvm/Support/Error.h"
#include <map>

namespace smemlint {

struct ParseRequest {
  /// An absolute path: a .cu file, a header or a C++ caller.
  std::string Path;
  /// Relative paths in Flags start here.
  std::string WorkingDirectory;
  /// The project's flags in Clang's spelling: -I, -isystem, -include, -imacros,
  /// -D, -U, -std= and -fgpu-rdc.
  std::vector<std::string> Flags;
  /// 90 for sm_90. The file is parsed for the first, or for sm_80.
  std::vector<uint32_t> Archs;
  /// Of the first: 'a' for sm_90a, 'f' for sm_100f, or else 0.
  char ArchSuffix = 0;
  /// The toolkit's root folder; empty to use the built-in declarations.
  std::string Toolkit;
  /// Where precompiled headers are kept and shared; empty to use none.
  std::string PrecompiledDirectory;
  /// Text to use in place of files on disk, by absolute path.
  std::map<std::string, std::string> Overlay;
};

/// An absent header or a compile error that the parse went on past.
struct ParseProblem {
  SourceSpan Where;
  std::string Message;
  bool IsAbsentHeader = false;
  /// Built-in declarations took the absent header's place.
  bool HasStandIn = false;

  bool operator==(const ParseProblem &) const = default;
};

struct ParseResult {
  ir::Unit Unit;
  std::vector<ParseProblem> Problems;
  /// The absolute paths of the files read, and of the places where a header
  /// was looked for: a new file there would change the result.
  std::vector<std::string> Dependencies;
};

/// Stops a parse after the head of a file (see headOf), so that the caller can
/// fork and finish it once for each new text of that file.
struct Pause {
  /// Fails for a text that the parse so far does not suit.
  using Replacer = llvm::function_ref<bool(const std::string &Text)>;

  /// It is in the request's Overlay, and has a head.
  std::string File;
  /// Gets the dependencies so far, and must replace the text before it returns.
  /// If the parse never gets here, its result is of no use.
  std::function<void(llvm::ArrayRef<std::string> Read, Replacer Replace)> Wait;
};

/// Fails only if nothing of the file can be analysed.
llvm::Expected<ParseResult> parse(const ParseRequest &Request,
                                  const Pause *Stop = nullptr);

} // namespace smemlint

#endif
