// Feeds the parser tokens that the text lacks, so that no location moves.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_INSERTIONS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_INSERTIONS_H

#include "clang/Basic/SourceLocation.h"
#include <map>
#include <string>

namespace clang {
class Preprocessor;
} // namespace clang

namespace smemlint {

class Insertions {
public:
  /// \p Words are names, commas and round brackets, separated by spaces; no
  /// macro is expanded. In a macro, they go into its every expansion.
  void addBefore(const clang::Preprocessor &PP, clang::SourceLocation Place,
                 llvm::StringRef Words);
  /// This must outlive \p PP's work.
  void applyTo(clang::Preprocessor &PP) const;

  bool operator==(const Insertions &) const = default;

private:
  const std::string *wordsAfter(const clang::SourceManager &Sources,
                                clang::SourceLocation Spelled) const;

  /// By the offset and the file of the token that they follow.
  std::map<unsigned, std::map<std::string, std::string>> After;
};

} // namespace smemlint

#endif
