// What the build of a file must have said, judged by the errors that it gets
// without. A guess is kept only if a parse with it has fewer errors.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_GUESSES_H
#define SMEMLINT_ENGINE_CLANG_PARSE_GUESSES_H

#include "engine/clang/parse/Parse.h"

namespace clang {
class Diagnostic;
} // namespace clang

namespace smemlint {

/// The guess that may cure an error, if any.
std::optional<Guess> guessFor(const clang::Diagnostic &Info,
                              llvm::StringRef Message);

/// Whether an error is about something that the toolkit declares only for sm_90
/// and later.
bool suggestsNewerArch(llvm::StringRef Message);

/// Whether \p Request leaves open what \p Which would decide.
bool mayGuess(const ParseRequest &Request, Guess Which);

} // namespace smemlint

#endif
