#include "engine/clang/parse/SkipLog.h"
#include "engine/clang/parse/ProblemCollector.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace smemlint {

class SkipLog::Listener : public PPCallbacks {
public:
  Listener(const SourceManager &Sources, SkipLog &Log)
      : Sources(Sources), Log(Log) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && !SrcMgr::isSystem(Kind) &&
        Sources.getFileEntryRefForID(File))
      Log.Skips.try_emplace(File);
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation Closing) override {
    auto Found = Log.Skips.find(Sources.getFileID(Range.getBegin()));
    if (Found != Log.Skips.end())
      Found->second.emplace_back(Range.getBegin(), Closing);
  }

private:
  const SourceManager &Sources;
  SkipLog &Log;
};

static std::string pathOf(const SourceManager &Sources, FileID File) {
  return spanOf(Sources, Sources.getLocForStartOfFile(File)).File;
}

static std::vector<SkippedLines> intersect(ArrayRef<SkippedLines> First,
                                           ArrayRef<SkippedLines> Second) {
  std::vector<SkippedLines> Both;
  for (const SkippedLines &A : First)
    for (const SkippedLines &B : Second)
      if (A.After < B.Before && B.After < A.Before)
        Both.push_back(
            {std::max(A.After, B.After), std::min(A.Before, B.Before)});
  return Both;
}

void SkipLog::listenTo(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Listener>(PP.getSourceManager(), *this));
}

SeenLines SkipLog::seenLines(const SourceManager &Sources) const {
  SeenLines Seen;
  for (const auto &[File, Ranges] : Skips) {
    std::vector<SkippedLines> Lines;
    for (SourceRange Range : Ranges)
      Lines.push_back({Sources.getSpellingLineNumber(Range.getBegin()),
                       Sources.getSpellingLineNumber(Range.getEnd())});
    auto [Known, IsNew] = Seen.Files.try_emplace(pathOf(Sources, File), Lines);
    if (!IsNew)
      Known->second = intersect(Known->second, Lines);
  }
  return Seen;
}

std::map<std::string, StringRef>
SkipLog::texts(const SourceManager &Sources) const {
  std::map<std::string, StringRef> Texts;
  for (FileID File : llvm::make_first_range(Skips))
    Texts.emplace(pathOf(Sources, File), Sources.getBufferData(File));
  return Texts;
}

} // namespace smemlint
