// A quick look at a file and its project headers, before Clang starts.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_SOURCESURVEY_H
#define SMEMLINT_ENGINE_CLANG_PARSE_SOURCESURVEY_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace smemlint {

/// It covers every branch of every #if, so it may hold too much.
struct SourceSurvey {
  /// The included names that are not files of the project.
  llvm::StringSet<> LibraryHeaders;
  llvm::StringSet<> DefinedMacros;
  /// Some file has device code or a launch that only nvcc could compile.
  bool NeedsCuda = false;
};

constexpr uint64_t MaxSourceBytes = uint64_t(64) << 20;

/// Fails, naming the cause, if \p Path is not source text. \p Folders are the
/// project's include folders.
llvm::Expected<SourceSurvey> surveySource(llvm::vfs::FileSystem &Files,
                                          llvm::StringRef Path,
                                          llvm::ArrayRef<std::string> Folders);

} // namespace smemlint

#endif
