// Parses one source file as nvcc would, and lowers it.

#ifndef SMEMLINT_CHECKS_PARSE_PARSE_H
#define SMEMLINT_CHECKS_PARSE_PARSE_H

#include "checks/finding/Finding.h"
#include "checks/ir/IR.h"
#include "llvm/Support/Error.h"
#include <map>

namespace smemlint {

struct ParseRequest {
  /// An absolute path: a .cu file, a header or a C++ caller.
  std::string Path;
  /// Relative paths in Flags start here.
  std::string WorkingDirectory;
  /// The project's flags in Clang's spelling: -I, -isystem, -include, -D, -U,
  /// -std= and -fgpu-rdc.
  std::vector<std::string> Flags;
  /// 90 for sm_90. The file is parsed for the first, or for sm_80.
  std::vector<uint32_t> Archs;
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

  bool operator==(const ParseProblem &) const = default;
};

struct ParseResult {
  ir::Unit Unit;
  std::vector<ParseProblem> Problems;
  /// The absolute paths of the files read, and of the places where an absent
  /// header was looked for.
  std::vector<std::string> Dependencies;
};

/// Fails only if nothing of the file can be analysed.
llvm::Expected<ParseResult> parse(const ParseRequest &Request);

} // namespace smemlint

#endif
