#include "tool/gate/NoLint.h"
#include "tool/config/Settings.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace smemlint {
namespace {

constexpr StringLiteral Marker = "NOLINT";

bool isNamePart(char C) { return isAlnum(C) || C == '_'; }

struct Comment {
  /// What follows "NOLINT": "", "NEXTLINE", "BEGIN" or "END".
  StringRef Kind;
  std::vector<const Check *> Checks;
  SourceSpan Where;
};

std::vector<const Check *> checksNamedBy(StringRef Globs) {
  std::set<const Check *> Checks;
  for (StringRef Glob : split(Globs, ',')) {
    Glob = Glob.trim();
    bool Excepts = Glob.consume_front("-");
    for (const Check *One : matchChecks(Glob)) {
      if (Excepts)
        Checks.erase(One);
      else
        Checks.insert(One);
    }
  }
  return {Checks.begin(), Checks.end()};
}

/// Comments for other tools' checks are left out.
std::vector<Comment> commentsIn(const std::string &File,
                                ArrayRef<StringRef> Lines) {
  std::vector<Comment> Comments;
  for (auto [Index, Line] : enumerate(Lines)) {
    for (size_t At = Line.find(Marker); At != StringRef::npos;
         At = Line.find(Marker, At + 1)) {
      if (At && isNamePart(Line[At - 1]))
        continue;
      StringRef Rest = Line.drop_front(At + Marker.size());
      StringRef Kind = Rest.take_while(isNamePart);
      Rest = Rest.drop_front(Kind.size());
      bool HasList = Rest.starts_with("(") && Rest.contains(')');
      std::vector<const Check *> Checks =
          checksNamedBy(HasList ? Rest.slice(1, Rest.find(')')) : "*");
      unsigned Number = Index + 1, Column = At + 1;
      if (!Checks.empty())
        Comments.push_back(
            {Kind, std::move(Checks), {File, Number, Column, Number, Column}});
    }
  }
  return Comments;
}

} // namespace

const std::vector<NoLintComments::Range> &
NoLintComments::rangesIn(const std::string &File) {
  auto [Entry, IsNew] = Ranges.try_emplace(File);
  std::vector<Range> &Found = Entry->second;
  if (!IsNew)
    return Found;

  std::vector<Comment> Open;
  for (Comment &Each : commentsIn(File, Sources.lines(File))) {
    unsigned Line = Each.Where.Line;
    if (Each.Kind.empty()) {
      Found.push_back({Line, Line, Each.Checks});
    } else if (Each.Kind == "NEXTLINE") {
      Found.push_back({Line + 1, Line + 1, Each.Checks});
    } else if (Each.Kind == "BEGIN") {
      Open.push_back(std::move(Each));
    } else if (Each.Kind != "END") {
      continue;
    } else if (!Open.empty() && Open.back().Checks == Each.Checks) {
      Found.push_back({Open.back().Where.Line, Line, Each.Checks});
      Open.pop_back();
    } else {
      Unmatched.push_back({Role::Detail, Each.Where,
                           "NOLINTEND has no NOLINTBEGIN for the same checks"});
    }
  }
  for (const Comment &Each : Open)
    Unmatched.push_back({Role::Detail, Each.Where,
                         "NOLINTBEGIN has no NOLINTEND for the same checks"});
  return Found;
}

bool NoLintComments::covers(const SourceSpan &Where, StringRef CheckName) {
  return any_of(rangesIn(Where.File), [&](const Range &Each) {
    return Each.FirstLine <= Where.Line && Where.Line <= Each.LastLine &&
           is_contained(Each.Checks, findCheck(CheckName));
  });
}

bool NoLintComments::suppress(const Finding &Found) {
  return covers(Found.Where, Found.CheckName) ||
         any_of(Found.Notes, [&](const Note &Each) {
           return covers(Each.Where, Found.CheckName);
         });
}

} // namespace smemlint
