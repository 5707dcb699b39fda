#include "tool/lsp/Presenter.h"
#include "tool/base/Digest.h"
#include "tool/base/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace smemlint::lsp {
namespace {

/// The protocol's DiagnosticSeverity.
constexpr int ErrorLevel = 1, WarningLevel = 2, InformationLevel = 3;
constexpr size_t MostLaunchesInHover = 4;

int levelOf(Severity Level) {
  if (Level == Severity::Note)
    return InformationLevel;
  return Level == Severity::Error ? ErrorLevel : WarningLevel;
}

std::string shortPlace(const SourceSpan &Where) {
  return (sys::path::filename(Where.File) + ":" + Twine(Where.Line)).str();
}

std::string describe(const LaunchSummary &Summary, bool IsComplete) {
  const Witness &Launch = Summary.Launch;
  return formatv("Shared memory of `{0}`, launched at {1} with {2} thread{3}{4}"
                 "\n\n- static: {5} bytes"
                 "\n- dynamic, given: {6} bytes"
                 "\n- dynamic, touched: {7}{8} bytes"
                 "\n- limit: {9} bytes in all",
                 Launch.Kernel, shortPlace(Launch.Launch), Launch.Block.count(),
                 Launch.Block.count() == 1 ? "" : "s",
                 Summary.IsFixed ? "" : " (for one example input)",
                 Launch.StaticBytes, Launch.DynamicBytes,
                 IsComplete ? "" : "at least ", Launch.NeededBytes,
                 Summary.LimitBytes);
}

} // namespace

Position Presenter::positionOf(const std::string &Path, unsigned Line,
                               unsigned Column) {
  StringRef Before =
      Sources.line(Path, Line).take_front(std::max(Column, 1U) - 1);
  // Clang counts a byte order mark, which an editor drops when it opens a file.
  if (Line == 1 && !Open.Texts.count(Path))
    Before.consume_front("\xEF\xBB\xBF");
  return {std::max(Line, 1U) - 1, lengthIn(Client.Units, Before)};
}

Range Presenter::rangeOf(const SourceSpan &Where) {
  Position Start = positionOf(Where.File, Where.Line, Where.Column);
  return {Start, std::max(Start, positionOf(Where.File, Where.EndLine,
                                            Where.EndColumn))};
}

std::string Presenter::uriOf(const std::string &Path) const {
  auto Known = Open.Uris.find(Path);
  return Known == Open.Uris.end() ? uriOfPath(Path) : Known->second;
}

json::Object Presenter::diagnostic(const SourceSpan &Where, int Level,
                                   const Twine &Text, ArrayRef<Note> Notes) {
  json::Array Related;
  for (const Note &Each : Notes) {
    // A note on a built-in header, or on no place, has no file to open.
    const SourceSpan &Place =
        Sources.text(Each.Where.File) ? Each.Where : Where;
    Related.push_back(
        json::Object{{"location", json::Object{{"uri", uriOf(Place.File)},
                                               {"range", rangeOf(Place)}}},
                     {"message", validUtf8(Each.Message)}});
  }
  return json::Object{{"range", rangeOf(Where)},
                      {"severity", Level},
                      {"source", ServerName},
                      {"message", validUtf8(Text.str())},
                      {"relatedInformation", std::move(Related)}};
}

json::Object Presenter::diagnostic(const Finding &Found) {
  std::string Text = Found.Message;
  std::vector<Note> Notes = Found.Notes;
  if (Found.Where.File != File) {
    Notes.insert(Notes.begin(), {Role::Access, Found.Where, Text});
    Text = "in " + shortPlace(Found.Where) + ": " + Text;
  }
  json::Object Result =
      diagnostic(*placeIn(File, Found), levelOf(Found.Level), Text, Notes);
  Result["code"] = Found.CheckName;
  return Result;
}

void Presenter::addGaps(json::Array &All) {
  const SourceSpan Top = {File, 1, 1, 1, UINT_MAX};
  for (const FileReport &Unit : Seen.Files) {
    if (!Unit.Failure.empty())
      All.push_back(diagnostic(Top, WarningLevel,
                               "'" + sys::path::filename(Unit.Path) +
                                   "' was not analysed: " + Unit.Failure,
                               {}));
  }
  // Half-typed code has many errors, and listing them is a compiler's job.
  auto Broken = find_if(Seen.Files, [](const FileReport &Unit) {
    return !Unit.Problems.empty();
  });
  if (Broken != Seen.Files.end()) {
    const ParseProblem &First = Broken->Problems.front();
    bool IsHere = First.Where.File == File;
    Note Cause = {Role::Detail, First.Where, First.Message};
    All.push_back(diagnostic(IsHere ? First.Where : Top, InformationLevel,
                             "code that depends on an error is not analysed: " +
                                 First.Message,
                             IsHere ? ArrayRef<Note>() : Cause));
  }
  for (const KernelCoverage &Kernel : Seen.Result.Kernels) {
    if (Kernel.Where.File != File || !Kernel.UsesShared ||
        Kernel.Extent == Coverage::Full)
      continue;
    std::string Text =
        "'" + Kernel.Name + "' was " +
        (Kernel.Extent == Coverage::None ? "not" : "only partly") + " analysed";
    if (!Kernel.Reasons.empty())
      Text += ": " + Kernel.Reasons.front().Message;
    All.push_back(
        diagnostic(Kernel.Where, InformationLevel, Text, Kernel.Reasons));
  }
}

json::Array Presenter::diagnostics() {
  json::Array All;
  for (const Finding &Found : Seen.Result.Findings)
    All.push_back(diagnostic(Found));
  for (const Note &Warning : Seen.Warnings)
    if (Warning.Where.File == File)
      All.push_back(
          diagnostic(Warning.Where, WarningLevel, Warning.Message, {}));
  addGaps(All);
  return All;
}

/// Whole lines count, so the cursor need not be on the very expression.
bool Presenter::isOn(const Finding &Found, const Range &Lines) {
  Range Shown = rangeOf(*placeIn(File, Found));
  return Shown.Start.Line <= Lines.End.Line &&
         Lines.Start.Line <= Shown.End.Line;
}

bool Presenter::hasFindingOn(const Range &Lines) {
  return any_of(Seen.Result.Findings,
                [&](const Finding &Found) { return isOn(Found, Lines); });
}

bool Presenter::areRepairsCurrent() {
  return all_of(Seen.Edited, [&](const FileDigest &Each) {
    return digest(Sources.text(Each.Path).value_or("")) == Each.Digest;
  });
}

json::Array Presenter::quickFixes(const Range &Lines) {
  json::Array Actions;
  for (const Finding &Found : Seen.Result.Findings) {
    if (!Found.Repair || !isOn(Found, Lines))
      continue;
    json::Object Changes;
    for (const Edit &Each : Found.Repair->Edits)
      Changes.try_emplace(uriOf(Each.Where.File), json::Array())
          .first->second.getAsArray()
          ->push_back(json::Object{{"range", rangeOf(Each.Where)},
                                   {"newText", validUtf8(Each.Text)}});
    Actions.push_back(
        json::Object{{"title", validUtf8(Found.Repair->Title)},
                     {"kind", "quickfix"},
                     {"isPreferred", true},
                     {"diagnostics", json::Array{diagnostic(Found)}},
                     {"edit", json::Object{{"changes", std::move(Changes)}}}});
  }
  return Actions;
}

json::Value Presenter::hover(Position Place) {
  std::optional<Range> Hovered;
  auto IsHovered = [&](const SourceSpan &Where) {
    if (Where.File != File)
      return false;
    Range Span = rangeOf(Where);
    if (Place < Span.Start || Span.End <= Place)
      return false;
    Hovered = Span;
    return true;
  };
  std::vector<std::string> Parts;
  for (const LaunchSummary &Summary : Seen.Result.Launches) {
    const SourceSpan &Definition = Summary.Launch.KernelDefinition;
    auto IsComplete = [&](const KernelCoverage &Kernel) {
      return Kernel.Where == Definition && Kernel.Extent == Coverage::Full;
    };
    if (IsHovered(Summary.Launch.Launch) || IsHovered(Definition))
      Parts.push_back(
          describe(Summary, any_of(Seen.Result.Kernels, IsComplete)));
  }
  for (const KernelCoverage &Kernel : Seen.Result.Kernels)
    if (Parts.empty() && Kernel.UsesShared && IsHovered(Kernel.Where))
      Parts.push_back("Shared memory of `" + Kernel.Name +
                      "`: no launch of it was analysed");
  if (Parts.empty())
    return nullptr;
  if (size_t Count = Parts.size(); Count > MostLaunchesInHover) {
    Parts.resize(MostLaunchesInHover);
    Parts.push_back("And " + utostr(Count - MostLaunchesInHover) + " more.");
  }
  return json::Object{
      {"contents",
       json::Object{{"kind", Client.ReadsMarkdown ? "markdown" : "plaintext"},
                    {"value", validUtf8(join(Parts, "\n\n"))}}},
      {"range", *Hovered}};
}

} // namespace smemlint::lsp
