// Keeps precompiled headers in a folder that many processes share.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_PRECOMPILEDSTORE_H
#define SMEMLINT_ENGINE_CLANG_PARSE_PRECOMPILEDSTORE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <vector>

namespace smemlint {

struct CompiledHeader {
  std::string Bytes;
  /// The files on disk that it was made from, and those whose absence it
  /// relies on.
  std::vector<std::string> Inputs;
};

/// A checked entry. It stays valid whatever happens to the folder's files,
/// since they are only ever replaced or removed.
struct StoredHeader {
  std::unique_ptr<llvm::MemoryBuffer> Storage;
  llvm::StringRef Bytes;
  std::vector<std::string> Inputs;
  /// Identifies these very bytes.
  uint64_t Hash = 0;
};

constexpr uint64_t MaxPrecompiledBytes = uint64_t(1) << 30;

/// Returns the entry for \p Key, calling \p Compile if it is absent, damaged or
/// older than an input. While one caller compiles, others wait for its result.
/// An empty, full or read-only \p Directory costs time and nothing else.
llvm::Expected<StoredHeader>
loadOrCompile(llvm::StringRef Directory, llvm::StringRef Key,
              llvm::function_ref<llvm::Expected<CompiledHeader>()> Compile,
              uint64_t MaxBytes = MaxPrecompiledBytes);

} // namespace smemlint

#endif
