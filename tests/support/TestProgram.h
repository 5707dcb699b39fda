// For tests: a linked program that is written in the IR's text form.

#ifndef SMEMLINT_TESTS_SUPPORT_TESTPROGRAM_H
#define SMEMLINT_TESTS_SUPPORT_TESTPROGRAM_H

#include "engine/assumptions/Assumptions.h"
#include "engine/link/Program.h"

namespace smemlint {

class TestProgram {
public:
  /// A text for each unit. One that cannot be read ends the test program.
  explicit TestProgram(std::vector<std::string> Texts);

  llvm::ArrayRef<const ir::Unit *> units() const { return Pointers; }
  const Program &linked() const { return *Linked; }
  /// What \p Name stands for in unit \p Unit, after linking.
  const LinkedFunction &function(llvm::StringRef Name, size_t Unit = 0) const;
  const LinkedGlobal &global(llvm::StringRef Name, size_t Unit = 0) const;

  /// The text at a place, up to the end of its first line; or "nowhere".
  std::string textAt(const SourceSpan &Where) const;
  std::string textAt(Place Where) const { return textAt(Where.span()); }
  /// Each as "KIND at TEXT", with " (DETAIL)" if it has one.
  std::vector<std::string> describe(const Assumptions &Assumed) const;

private:
  std::vector<std::string> Texts;
  std::deque<ir::Unit> Units;
  std::vector<const ir::Unit *> Pointers;
  std::unique_ptr<Program> Linked;
};

} // namespace smemlint

#endif
