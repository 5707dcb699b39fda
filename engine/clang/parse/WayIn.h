// Finds the architecture or the flag that makes the preprocessor let a skipped
// line through, by running it again with each that may.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_WAYIN_H
#define SMEMLINT_ENGINE_CLANG_PARSE_WAYIN_H

#include "engine/clang/parse/Frontend.h"
#include "engine/clang/parse/ProjectText.h"

namespace smemlint {

/// A line that the preprocessor skipped.
struct SkippedLine {
  SourceSpan Where;
  /// The outermost conditional that it fails, then those inside.
  std::vector<const TextConditional *> Conditionals;

  /// The directive that starts its branch of the outermost conditional.
  const TextConditional::Branch &branch() const;
  const TextConditional::Branch &innermostBranch() const;
  /// It is under `#if 0`, or is written for HIP or another platform.
  bool isNotForNvcc() const;
};

enum class ArchSearch : uint8_t { Newer, Any };

class WayIn {
public:
  WayIn(const ParseRequest &Request, const ParsedFile &File,
        const ProjectText &Text)
      : Request(Request), File(File), Text(Text) {}

  /// Nothing if the parse saw \p Where.
  std::optional<SkippedLine> skipped(const SourceSpan &Where) const;
  /// Whether its conditional depends on __CUDA_ARCH__.
  bool dependsOnArch(const SkippedLine &Line) const;

  std::optional<VirtualArch> archFor(const SkippedLine &Line, ArchSearch Among);
  /// Such as "-DUSE_CUDA"; empty if none was found.
  std::string flagsFor(const SkippedLine &Line);

  /// These end a sentence with what the user can type.
  static std::string describe(const VirtualArch &Needed);
  static std::string describe(const SkippedLine &Line, llvm::StringRef Flags);

private:
  bool shows(const std::vector<std::string> &Flags, const SkippedLine &Line);

  const ParseRequest &Request;
  const ParsedFile &File;
  const ProjectText &Text;
  std::map<std::vector<std::string>, SeenLines> Tried;
};

} // namespace smemlint

#endif
