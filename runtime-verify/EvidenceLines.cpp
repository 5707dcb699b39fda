#include "runtime-verify/EvidenceLines.h"
#include "runtime-verify/runner/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint::verify {
namespace {

bool leavesStatementOpen(StringRef Line) {
  StringRef Code = Line.split("//").first.trim();
  StringRef Keyword = Code.ltrim("} ").take_while(isAlnum);
  bool IsHeader = is_contained({"if", "else", "for", "while", "do"}, Keyword) &&
                  Code.count('(') == Code.count(')') &&
                  (Code.ends_with(")") || Code.ends_with(Keyword));
  return !Code.empty() && !IsHeader && !Code.starts_with("#") &&
         !Code.ends_with("*/") && !StringRef(";{}").contains(Code.back());
}

/// nvcc gives all the code of a statement its first line.
unsigned statementStart(const SourceSpan &Where, const FileTexts &Sources) {
  auto File = Sources.find(Where.File);
  if (File == Sources.end())
    return Where.Line;
  auto Lines = to_vector(split(File->second, '\n'));
  unsigned First = Where.Line;
  while (First > 1 && First <= Lines.size() &&
         leavesStatementOpen(Lines[First - 2]))
    --First;
  return First;
}

runner::LineRange afterEdits(const std::string &File, unsigned First,
                             unsigned Last, ArrayRef<Edit> Edits) {
  runner::LineRange Moved = {runner::plainFileName(File), First, Last};
  for (const Edit &Each : Edits) {
    if (Each.Where.File != File)
      continue;
    unsigned End = std::max(Each.Where.EndLine, Each.Where.Line);
    int Growth = StringRef(Each.Text).count('\n') - (End - Each.Where.Line);
    if (End < First)
      Moved.First += Growth;
    else if (Each.Where.Line < First)
      Moved.First -= First - Each.Where.Line;
    if (Each.Where.Line <= Last)
      Moved.Last += Growth + (End > Last ? End - Last : 0);
  }
  return Moved;
}

SourceSpan noted(const Finding &Found, Role Why) {
  auto It = find_if(Found.Notes, [&](const Note &N) { return N.Why == Why; });
  return It == Found.Notes.end() ? SourceSpan() : It->Where;
}

} // namespace

void setLines(runner::Variant &Program, const Finding &Found,
              const FileTexts &Sources, ArrayRef<Edit> Edits) {
  auto LinesOf = [&](const SourceSpan &Where) {
    runner::Lines Made;
    if (Where.File.empty())
      return Made;
    Made.Ranges.push_back(afterEdits(Where.File, statementStart(Where, Sources),
                                     std::max(Where.EndLine, Where.Line),
                                     Edits));
    for (const Edit &Each : Edits) {
      runner::LineRange Written =
          afterEdits(Each.Where.File, Each.Where.Line, Each.Where.Line, Edits);
      // Whole lines that were put in front of a line leave that one as it was.
      Written.Last -= StringRef(Each.Text).rtrim(" \t").ends_with("\n");
      Made.Ranges.push_back(Written);
    }
    return Made;
  };
  SourceSpan Access = noted(Found, Role::Access);
  Program.Own = LinesOf(Access.File.empty() ? Found.Where : Access);
  Program.Other = LinesOf(noted(Found, Role::OtherAccess));
  Program.Origin = LinesOf(noted(
      Found, Found.Proof == GpuEvidence::OverwrittenValue ? Role::Detail
                                                          : Role::Branch));
}

} // namespace smemlint::verify
