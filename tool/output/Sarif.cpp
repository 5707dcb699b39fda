// SARIF 2.1.0, within the stricter rules of GitHub's code scanning.

#include "checks/Checks.h"
#include "engine/finding/Names.h"
#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include "tool/gate/Fingerprint.h"
#include "tool/output/CheckPages.h"
#include "tool/output/Formats.h"
#include "tool/output/Glyphs.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace smemlint {
namespace {

/// GitHub rejects a run with more.
constexpr size_t MostResults = 25000;
constexpr StringLiteral RootId = "SRCROOT";

std::string encodeUri(StringRef Path) {
  std::string Uri;
  for (char C : Path) {
    if (isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + toHex(StringRef(&C, 1));
  }
  return Uri;
}

/// In a message, braces mark arguments and `[text](target)` is a link.
std::string escapeMessage(StringRef Text, bool InLink = false) {
  std::string Escaped;
  for (auto [Position, C] : enumerate(Text)) {
    bool EndsLinkText = Text.substr(Position).starts_with("](");
    if (C == '{' || C == '}')
      Escaped += C;
    else if (EndsLinkText || (InLink && StringRef("[]\\").contains(C)))
      Escaped += '\\';
    Escaped += C;
  }
  return validUtf8(Escaped);
}

Object message(StringRef Text) { return Object{{"text", escapeMessage(Text)}}; }

Object rule(const Check *One) {
  StringRef Page = checkPage(One);
  return Object{
      {"id", One->Name},
      {"shortDescription", message(One->Summary)},
      {"fullDescription", message(checkIntroduction(One))},
      {"help", Object{{"text", Page}, {"markdown", Page}}},
      {"defaultConfiguration", Object{{"level", severityName(One->Level)}}},
      {"properties", Object{{"tags", Array{"cuda", "correctness"}}}}};
}

Object properties(const Finding &Found) {
  const Witness &Evidence = Found.Evidence;
  Array Inputs;
  for (const WitnessInput &Input : Evidence.Inputs)
    Inputs.push_back(
        Object{{"name", validUtf8(Input.Name)}, {"value", Input.Value}});
  Object Made{{"kernel", validUtf8(Evidence.Kernel)},
              {"possible", Found.IsPossible},
              {"inputs", std::move(Inputs)}};
  if (!Evidence.Entry.empty())
    Made["entry"] = validUtf8(Evidence.Entry);
  return Made;
}

class SarifWriter {
public:
  explicit SarifWriter(const RenderContext &Context) : Context(Context) {}

  Object log(const Report &Whole) {
    Array Rules, Results;
    for (const Check *One : allChecks())
      Rules.push_back(rule(One));
    auto Shown = ArrayRef(Whole.Findings).take_front(MostResults);
    for (auto [Found, Print] :
         zip(Shown, uniqueFingerprints(Shown, Context.Root, Context.Sources)))
      Results.push_back(result(Found, Print));

    std::string RootUri =
        "file://" + encodeUri(StringRef(Context.Root).rtrim('/')) + "/";
    Object Driver{{"name", "smemlint"},
                  {"version", SMEMLINT_VERSION},
                  {"semanticVersion", SMEMLINT_VERSION},
                  {"rules", std::move(Rules)}};
    Object Run{
        {"tool", Object{{"driver", std::move(Driver)}}},
        {"originalUriBaseIds", Object{{RootId, Object{{"uri", RootUri}}}}},
        {"columnKind", "utf16CodeUnits"},
        {"invocations", Array{invocation(Whole)}},
        {"results", std::move(Results)}};
    return Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                  {"version", "2.1.0"},
                  {"runs", Array{std::move(Run)}}};
  }

private:
  Object artifact(StringRef File) {
    if (!isWithin(Context.Root, File))
      return Object{{"uri", "file://" + encodeUri(File)}};
    return Object{{"uri", encodeUri(relativePath(Context.Root, File))},
                  {"uriBaseId", RootId}};
  }

  Object region(const SourceSpan &Where) {
    auto Column = [&](unsigned Line, unsigned Bytes) {
      return utf16Column(Context.Sources.line(Where.File, Line), Bytes);
    };
    Object Region{{"startLine", std::max(Where.Line, 1U)},
                  {"startColumn", Column(Where.Line, Where.Column)}};
    if (Where.EndLine >= std::max(Where.Line, 1U)) {
      Region["endLine"] = Where.EndLine;
      Region["endColumn"] = Column(Where.EndLine, Where.EndColumn);
    }
    return Region;
  }

  Object location(const SourceSpan &Where) {
    return Object{
        {"physicalLocation", Object{{"artifactLocation", artifact(Where.File)},
                                    {"region", region(Where)}}}};
  }

  Object fix(const Fix &Repair) {
    std::map<std::string, Array> ByFile;
    for (const Edit &Each : Repair.Edits)
      ByFile[Each.Where.File].push_back(
          Object{{"deletedRegion", region(Each.Where)},
                 {"insertedContent", Object{{"text", validUtf8(Each.Text)}}}});
    Array Changes;
    for (auto &[File, Replacements] : ByFile)
      Changes.push_back(Object{{"artifactLocation", artifact(File)},
                               {"replacements", std::move(Replacements)}});
    return Object{{"description", message(Repair.Title)},
                  {"artifactChanges", std::move(Changes)}};
  }

  Object result(const Finding &Found, StringRef Print) {
    // GitHub shows a related location only if the message links to it.
    std::string Text = escapeMessage(Found.Message);
    Array Related;
    for (const Note &Each : Found.Notes) {
      if (Each.Where.File.empty()) {
        Text += "\n" + escapeMessage(Each.Message);
        continue;
      }
      Object Place = location(Each.Where);
      Place["id"] = Related.size() + 1;
      Place["message"] = message(Each.Message);
      Place["properties"] = Object{{"role", roleName(Each.Why)}};
      Related.push_back(std::move(Place));
      Text += "\n[" + escapeMessage(Each.Message, /*InLink=*/true) + "](" +
              utostr(Related.size()) + ")";
    }
    Object Result{{"ruleId", Found.CheckName},
                  {"ruleIndex", find(allChecks(), findCheck(Found.CheckName)) -
                                    allChecks().begin()},
                  {"level", severityName(Found.Level)},
                  {"message", Object{{"text", std::move(Text)}}},
                  {"locations", Array{location(Found.Where)}},
                  {"relatedLocations", std::move(Related)},
                  {"partialFingerprints",
                   Object{{"primaryLocationLineHash", Print.str()}}},
                  {"properties", properties(Found)}};
    if (Found.Repair && !Found.Repair->Edits.empty())
      Result["fixes"] = Array{fix(*Found.Repair)};
    return Result;
  }

  /// Says what was not analysed, so that an empty list cannot pass for clean.
  Object invocation(const Report &Whole) {
    Array Notifications;
    auto Notify = [&](StringRef Level, const SourceSpan &Where,
                      const Twine &Text) {
      Object Made{{"level", Level}, {"message", message(Text.str())}};
      if (!Where.File.empty())
        Made["locations"] = Array{location(Where)};
      Notifications.push_back(std::move(Made));
    };

    bool Succeeded = Whole.Errors.empty();
    for (const Note &Each : Whole.Errors)
      Notify("error", Each.Where, Each.Message);
    for (const FileReport &File : Whole.Files) {
      Succeeded &= File.Failure.empty();
      if (!File.Failure.empty())
        Notify("error", {File.Path}, "not analysed: " + File.Failure);
      for (const ParseProblem &Problem : File.Problems)
        Notify("warning",
               Problem.Where.File.empty() ? SourceSpan{File.Path}
                                          : Problem.Where,
               Problem.Message);
    }
    for (const KernelCoverage &Kernel : Whole.Kernels)
      for (const Note &Reason : Kernel.Reasons)
        Notify(
            "warning", Reason.Where.File.empty() ? Kernel.Where : Reason.Where,
            "kernel '" + Kernel.Name +
                (Kernel.Extent == Coverage::None ? "' was not analysed: "
                                                 : "' was analysed partly: ") +
                Reason.Message);
    if (Whole.Findings.size() > MostResults)
      Notify("warning", {},
             "only the first " + Twine(MostResults) + " of " +
                 Twine(Whole.Findings.size()) + " findings are listed");
    return Object{{"executionSuccessful", Succeeded},
                  {"toolExecutionNotifications", std::move(Notifications)}};
  }

  const RenderContext &Context;
};

} // namespace

void renderSarif(const Report &Whole, const RenderContext &Context,
                 raw_ostream &Out) {
  Out << printJson(SarifWriter(Context).log(Whole));
}

} // namespace smemlint
