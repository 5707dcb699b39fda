// A bounded store of results on disk. Nothing that goes wrong in it is an
// error: an entry that cannot be written or trusted is just absent.

#ifndef SMEMLINT_TOOL_PIPELINE_CACHE_H
#define SMEMLINT_TOOL_PIPELINE_CACHE_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace smemlint {

class Cache {
public:
  static constexpr uint64_t DefaultMaxBytes = 1ULL << 30;

  /// With an empty \p Folder, nothing is kept.
  explicit Cache(std::string Folder, uint64_t MaxBytes = DefaultMaxBytes);

  bool isEnabled() const { return !Folder.empty(); }
  /// Finds only what this very build of the tool stored.
  std::optional<std::string> load(llvm::StringRef Key) const;
  void store(llvm::StringRef Key, llvm::StringRef Value);
  /// If anything was stored, removes the least recently used beyond the bound.
  void trim();

private:
  std::string pathOf(llvm::StringRef Key) const;

  std::string Folder, Build;
  uint64_t MaxBytes;
  bool HasGrown = false;
};

/// $SMEMLINT_CACHE_DIR, or "smemlint" in the user's cache folder; empty if
/// there is none.
std::string defaultCacheFolder();

} // namespace smemlint

#endif
