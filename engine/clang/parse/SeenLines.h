// Which lines of the project's files the preprocessor let through.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_SEENLINES_H
#define SMEMLINT_ENGINE_CLANG_PARSE_SEENLINES_H

#include <map>
#include <string>
#include <vector>

namespace smemlint {

/// The text between two directives.
struct SkippedLines {
  /// The lines of the directives themselves.
  unsigned After = 0, Before = 0;
};

struct SeenLines {
  /// By absolute path, for each file that was entered: what was skipped every
  /// time.
  std::map<std::string, std::vector<SkippedLines>> Files;

  /// Null if \p Line was not skipped, or \p File never entered.
  const SkippedLines *skipAround(const std::string &File, unsigned Line) const {
    if (auto Found = Files.find(File); Found != Files.end())
      for (const SkippedLines &Skip : Found->second)
        if (Skip.After < Line && Line < Skip.Before)
          return &Skip;
    return nullptr;
  }
  bool has(const std::string &File, unsigned Line) const {
    return Files.contains(File) && !skipAround(File, Line);
  }
};

} // namespace smemlint

#endif
