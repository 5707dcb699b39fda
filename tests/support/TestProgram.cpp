#include "tests/support/TestProgram.h"
#include "engine/ir/Read.h"

namespace smemlint {

TestProgram::TestProgram(std::vector<std::string> Sources)
    : Texts(std::move(Sources)) {
  for (const std::string &Text : Texts) {
    llvm::Expected<ir::Unit> Read = ir::parseText(Text);
    if (!Read)
      llvm::reportFatalUsageError(
          llvm::Twine(toString(Read.takeError()) + " in\n" + Text));
    Pointers.push_back(&Units.emplace_back(std::move(*Read)));
  }
  Linked = std::make_unique<Program>(Pointers);
}

template <typename Symbol>
static const Symbol &named(const std::vector<Symbol *> &All,
                           llvm::StringRef Name) {
  for (const Symbol *One : All)
    if (One->name() == Name)
      return *One;
  llvm::reportFatalUsageError("nothing is called " + Name);
}

const LinkedFunction &TestProgram::function(llvm::StringRef Name,
                                            size_t Unit) const {
  return named(Linked->units()[Unit].Functions, Name);
}

const LinkedGlobal &TestProgram::global(llvm::StringRef Name,
                                        size_t Unit) const {
  return named(Linked->units()[Unit].Globals, Name);
}

std::string TestProgram::textAt(const SourceSpan &Where) const {
  for (size_t I = 0; I < Units.size(); ++I) {
    if (Units[I].Path != Where.File)
      continue;
    llvm::StringRef Line = Texts[I];
    for (unsigned Number = 1; Number < Where.Line; ++Number)
      Line = Line.split('\n').second;
    Line = Line.split('\n').first;
    size_t End =
        Where.EndLine == Where.Line ? Where.EndColumn - 1 : Line.size();
    return Line.slice(Where.Column - 1, End).str();
  }
  return "nowhere";
}

std::vector<std::string>
TestProgram::describe(const Assumptions &Assumed) const {
  constexpr const char *Kinds[] = {
#define ASSUMPTION(Name, ...) #Name,
#include "engine/assumptions/Assumptions.def"
  };
  std::vector<std::string> All;
  for (const Assumption &One : Assumed)
    All.push_back(Kinds[One.What] + (" at " + textAt(One.Where)) +
                  (One.Detail.empty() ? "" : " (" + One.Detail + ")"));
  return All;
}

} // namespace smemlint
