// Records what the preprocessor reads and skips in the project's files.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_SKIPLOG_H
#define SMEMLINT_ENGINE_CLANG_PARSE_SKIPLOG_H

#include "engine/clang/parse/SeenLines.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace smemlint {

class SkipLog {
public:
  /// The log must outlive \p PP's work.
  void listenTo(clang::Preprocessor &PP);

  SeenLines seenLines(const clang::SourceManager &Sources) const;
  /// By absolute path. The texts live as long as \p Sources.
  std::map<std::string, llvm::StringRef>
  texts(const clang::SourceManager &Sources) const;

private:
  class Listener;

  /// For each time that a file was entered.
  std::map<clang::FileID, std::vector<clang::SourceRange>> Skips;
};

} // namespace smemlint

#endif
