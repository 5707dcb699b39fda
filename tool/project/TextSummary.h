// What a glance at a file's text shows, without preprocessing or parsing it.
// It decides only which files to parse, never what is reported in them.

#ifndef SMEMLINT_TOOL_PROJECT_TEXTSUMMARY_H
#define SMEMLINT_TOOL_PROJECT_TEXTSUMMARY_H

#include "tool/base/SourceFiles.h"
#include "llvm/ADT/DenseSet.h"

namespace smemlint {

struct IncludeDirective {
  llvm::StringRef Name;
  bool IsAngled = false;
  /// It is under a test for HIP, so the file can do without it.
  bool IsOptional = false;
};

/// Points into the file's text. Comments and strings do not count.
struct TextSummary {
  /// From every branch of every #if.
  std::vector<IncludeDirective> Includes;
  bool HasKernel = false, HasLaunch = false, HasShared = false;
  bool HasMain = false;
  /// Functions with a body that another file could call, `main` aside.
  llvm::DenseSet<llvm::StringRef> Defines;
  /// Functions that are declared without a body.
  llvm::DenseSet<llvm::StringRef> Declares;
  /// Names that occur in function bodies and macros.
  llvm::DenseSet<llvm::StringRef> Uses;

  bool hasCuda() const { return HasKernel || HasLaunch; }
  /// It is written for HIP or SYCL, and never mentions CUDA's headers.
  bool isForOtherPlatform() const;
};

/// A NUL must follow \p Text.
TextSummary summarizeText(llvm::StringRef Text);

/// The summaries of files, made once each.
class TextSummaries {
public:
  explicit TextSummaries(SourceFiles &Sources) : Sources(Sources) {}
  const TextSummary &of(llvm::StringRef Path);

private:
  SourceFiles &Sources;
  llvm::StringMap<TextSummary> Known;
};

} // namespace smemlint

#endif
