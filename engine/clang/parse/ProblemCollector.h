// Records the errors and absent headers of a parse.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_PROBLEMCOLLECTOR_H
#define SMEMLINT_ENGINE_CLANG_PARSE_PROBLEMCOLLECTOR_H

#include "engine/clang/lower/Lower.h"
#include "engine/clang/parse/ArchConditionals.h"
#include "engine/clang/parse/DroppedKernels.h"
#include "engine/clang/parse/Parse.h"
#include "engine/clang/parse/SkipLog.h"
#include <set>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace smemlint {

struct ParseLog {
  std::vector<RecoveredError> Errors;
  std::vector<ParseProblem> Problems;
  /// The files read, and the places where absent ones were looked for.
  std::set<std::string> Dependencies;
  ArchConditionals Tests;
  KernelMarks Kernels;
  SkipLog Skips;
  Workarounds Wanted;
  /// Those that may cure some error.
  std::set<Guess> Guesses;
  /// Clang gave up, and never read the rest of the file.
  bool IsCutOff = false;
};

SourceSpan spanOf(const clang::SourceManager &Sources,
                  clang::SourceLocation Place);

/// Sends the diagnostics of \p Compiler to \p Log.
void logErrors(clang::CompilerInstance &Compiler, ParseLog &Log);

/// Logs what \p Compiler's preprocessor includes and tests, and makes it go on
/// past a header that is absent.
void logPreprocessing(clang::CompilerInstance &Compiler, ParseLog &Log);

} // namespace smemlint

#endif
