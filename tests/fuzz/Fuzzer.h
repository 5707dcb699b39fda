// The entry point of a libFuzzer target. Each target defines fuzz().

#ifndef SMEMLINT_TESTS_FUZZ_FUZZER_H
#define SMEMLINT_TESTS_FUZZ_FUZZER_H

#include "llvm/ADT/StringRef.h"

namespace smemlint {

/// Nothing is in this folder. An input with no slash can name a response file
/// only there, so a target never reads the machine's files.
constexpr llvm::StringLiteral AbsentFolder = "/nonexistent/smemlint/fuzz";

void fuzz(llvm::StringRef Input);

} // namespace smemlint

#endif
