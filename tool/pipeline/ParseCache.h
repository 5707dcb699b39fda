// Parsed units in the cache, valid while every file that they read is the same.

#ifndef SMEMLINT_TOOL_PIPELINE_PARSECACHE_H
#define SMEMLINT_TOOL_PIPELINE_PARSECACHE_H

#include "tool/base/FileStamps.h"
#include "tool/pipeline/Cache.h"
#include "tool/project/ParsedUnit.h"

namespace smemlint {

/// Reads each file once, so it serves one pass over a project.
class ParseCache {
public:
  ParseCache(Cache &Store, const SourceFiles::Overlay &Unsaved)
      : Store(Store), Unsaved(Unsaved) {}

  std::optional<PackedUnit> load(const SourceUnit &Source);
  void store(const SourceUnit &Source, const PackedUnit &Packed);

private:
  /// One digest for the contents of all \p Files.
  std::string digestOf(llvm::ArrayRef<std::string> Files);

  Cache &Store;
  const SourceFiles::Overlay &Unsaved;
  llvm::StringMap<std::string> Digests;
  FileStamps Start;
};

} // namespace smemlint

#endif
