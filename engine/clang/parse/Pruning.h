// Keeps a cache folder within its size.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_PRUNING_H
#define SMEMLINT_ENGINE_CLANG_PARSE_PRUNING_H

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"

namespace smemlint {

/// LLVM prunes only files whose names start with this. Locks, and what a killed
/// writer leaves, should share it and be swept up too.
constexpr llvm::StringLiteral PrunedPrefix = "llvmcache-";

/// Removes the entries not used for a month, then the oldest over \p MaxBytes.
inline void pruneFolder(llvm::StringRef Folder, uint64_t MaxBytes) {
  // LLVM ends the program if it cannot ask for the free space.
  if (!llvm::sys::fs::disk_space(Folder))
    return;
  llvm::CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::days(30);
  Policy.MaxSizePercentageOfAvailableSpace = 0;
  Policy.MaxSizeBytes = MaxBytes;
  llvm::pruneCache(Folder, Policy);
}

} // namespace smemlint

#endif
