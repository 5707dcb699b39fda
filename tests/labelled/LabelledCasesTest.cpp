// Runs every program in testdata/cases; testdata/README.md has the convention.

#include "engine/analysis/Analysis.h"
#include "engine/finding/CheckInfo.h"
#include "tests/support/TestRequest.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <gmock/gmock.h>
#include <set>

namespace smemlint {
namespace {

constexpr llvm::StringLiteral Root = SMEMLINT_SOURCE_DIR "/testdata/cases/";

std::string contentsOf(const llvm::Twine &Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

std::vector<std::string> pathsUnder(llvm::StringRef Folder) {
  std::vector<std::string> Paths;
  std::error_code Failed;
  for (llvm::sys::fs::recursive_directory_iterator It(Folder, Failed), End;
       It != End && !Failed; It.increment(Failed))
    Paths.push_back(It->path());
  llvm::sort(Paths);
  return Paths;
}

std::vector<std::string> caseNames() {
  std::vector<std::string> Names;
  for (llvm::StringRef Path : pathsUnder(Root)) {
    llvm::StringRef Stem = Path;
    Stem.consume_back(".cu");
    if (Stem.ends_with(".bug") || Stem.ends_with(".ok"))
      Names.push_back(Path.drop_front(Root.size()).str());
  }
  return Names;
}

/// The checks that the `// expect:` comment on a line names.
llvm::SmallVector<std::string> expectedAt(const SourceSpan &Where) {
  std::string Text = contentsOf(Where.File);
  llvm::SmallVector<llvm::StringRef> Lines;
  llvm::StringRef(Text).split(Lines, '\n');
  if (!Where.Line || Where.Line > Lines.size())
    return {};
  return llvm::to_vector_of<std::string>(llvm::split(
      Lines[Where.Line - 1].split("// expect: ").second.trim(), '|'));
}

bool isExpected(const Finding &F) {
  auto IsMarked = [&](const SourceSpan &Where) {
    return llvm::is_contained(expectedAt(Where), checkName(F.Id));
  };
  return IsMarked(F.Where) || llvm::any_of(F.Notes, [&](const Note &N) {
           return IsMarked(N.Where);
         });
}

std::vector<Finding> definiteFindings(const std::string &Path,
                                      bool UsesToolkit) {
  std::vector<ir::Unit> Units;
  for (const std::string &File : llvm::sys::fs::is_directory(Path)
                                     ? pathsUnder(Path)
                                     : std::vector{Path}) {
    if (!File.ends_with(".cu") && !File.ends_with(".cpp"))
      continue;
    ParseRequest Request = testRequest("");
    Request.Path = File;
    Request.WorkingDirectory = llvm::sys::path::parent_path(File);
    Request.Archs = {90};
    Request.Toolkit = UsesToolkit ? Request.Toolkit : "";
    Units.push_back(llvm::cantFail(parse(Request)).Unit);
  }
  std::vector<Finding> Findings = analyze(llvm::to_vector_of<const ir::Unit *>(
                                              llvm::make_pointer_range(Units)),
                                          {})
                                      .Findings;
  llvm::erase_if(Findings, [](const Finding &F) { return F.IsPossible; });
  return Findings;
}

class LabelledCase
    : public testing::TestWithParam<std::tuple<std::string, bool>> {};

TEST_P(LabelledCase, GetsItsVerdict) {
  auto [Name, UsesToolkit] = GetParam();
  if (UsesToolkit && testRequest("").Toolkit.empty())
    GTEST_SKIP() << "no CUDA toolkit is installed";
  std::vector<Finding> Findings =
      definiteFindings(Root.str() + Name, UsesToolkit);
  std::string Said;
  std::set<Check> Checks;
  for (const Finding &F : Findings) {
    Said += std::to_string(F.Where.Line) + ": " + F.Message + "\n";
    Checks.insert(F.Id);
  }
  if (llvm::StringRef(Name).contains(".ok")) {
    EXPECT_EQ(Said, "");
    return;
  }
  // A known miss that is found must come off the list.
  bool IsKnownMiss = llvm::StringRef(contentsOf(Root + "known-misses.tsv"))
                         .contains(Name + "\t");
  EXPECT_EQ(llvm::any_of(Findings, isExpected), !IsKnownMiss) << Said;
  EXPECT_LE(Checks.size(), 1U) << "one root fault gave several checks:\n"
                               << Said;
}

INSTANTIATE_TEST_SUITE_P(
    TestData, LabelledCase,
    testing::Combine(testing::ValuesIn(caseNames()), testing::Bool()),
    [](const auto &Info) {
      std::string Name = std::get<0>(Info.param);
      std::ranges::replace_if(
          Name, [](char C) { return !llvm::isAlnum(C); }, '_');
      return Name + (std::get<1>(Info.param) ? "_toolkit" : "_builtin");
    });

} // namespace
} // namespace smemlint
