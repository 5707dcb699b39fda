#include "tests/labelled/Labels.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace smemlint {
namespace {

/// An exception to what a case must give: `// NAME: Text`.
struct Directive {
  StringRef Line, Text;
};

class LabelChecker {
public:
  LabelChecker(const LabelledCase &Case, raw_ostream &Out)
      : Case(Case), Out(Out) {}

  void checkFindings(ArrayRef<Finding> All) {
    std::vector<const Finding *> Definite;
    for (const Finding &Found : All)
      if (!Found.IsPossible)
        Definite.push_back(&Found);

    std::vector<Directive> Misses = directives("MISSED");
    for (const Directive &Miss : Misses)
      if (!Case.IsFaulty ||
          any_of(Definite, [&](const Finding *F) { return isMarked(*F); }))
        reportStale(Miss);
    if (Case.IsFaulty && Misses.empty())
      for (const Finding *Found : Definite)
        if (!isMarked(*Found))
          Out << "No `// expect:` marks this finding:\n" << describe(*Found);

    size_t Due = findingsDue(Case.IsFaulty && Misses.empty() ? 1 : 0);
    if (Definite.size() == Due)
      return;
    Out << "Expected " << Due << " findings, and got " << Definite.size()
        << ":\n";
    for (const Finding *Found : Definite)
      Out << describe(*Found);
    Out << "If that has to stay, add this line with its reason:\n";
    if (Definite.empty() && Misses.empty())
      Out << "// MISSED: REASON\n";
    else
      Out << "// FINDINGS: " << Definite.size() << ", REASON\n";
  }

  void checkCoverage(ArrayRef<KernelCoverage> Kernels) {
    std::vector<Directive> Exceptions = directives("PARTIAL");
    std::vector<StringRef> Reasons;
    if (Kernels.empty())
      Out << "No kernel was seen.\n";
    // A fault may end the analysis of its kernel, so only correct programs
    // promise full coverage.
    for (const KernelCoverage &Kernel : Kernels) {
      if (Case.IsFaulty || Kernel.Extent == Coverage::Full)
        continue;
      if (Kernel.Reasons.empty())
        Out << "'" << Kernel.Name << "' is not full, and has no reason.\n";
      for (const Note &Reason : Kernel.Reasons) {
        Reasons.emplace_back(Reason.Message);
        if (none_of(Exceptions, [&](const Directive &Exception) {
              return Reasons.back().contains(Exception.Text);
            }))
          reportGap(Kernel, Reason);
      }
    }
    for (const Directive &Exception : Exceptions)
      if (none_of(Reasons, [&](StringRef Reason) {
            return Reason.contains(Exception.Text);
          }))
        reportStale(Exception);
  }

private:
  StringRef headers() const { return Case.UsesToolkit ? "toolkit" : "builtin"; }

  /// The directives called \p Name that hold with this case's headers.
  std::vector<Directive> directives(StringRef Name) {
    std::vector<Directive> Found;
    for (const auto &[Path, Source] : Case.Files) {
      for (StringRef Line : split(Source, '\n')) {
        StringRef Rest = Line.ltrim();
        if (!Rest.consume_front("// ") || !Rest.consume_front(Name))
          continue;
        Rest.consume_front(("(" + headers() + ")").str());
        if (!Rest.consume_front(":"))
          continue;
        if (Rest.trim().empty())
          Out << "This line gives no reason:\n" << Line << '\n';
        else
          Found.push_back({Line, Rest.trim()});
      }
    }
    return Found;
  }

  /// \p Usual, unless `// FINDINGS: N, reason` says otherwise.
  size_t findingsDue(size_t Usual) {
    size_t Due = Usual;
    for (const Directive &Count : directives("FINDINGS")) {
      auto [Number, Reason] = Count.Text.split(',');
      if (Number.getAsInteger(10, Due) || Reason.trim().empty())
        Out << "This line needs a number, a comma and a reason:\n"
            << Count.Line << '\n';
      else if (Due == Usual)
        reportStale(Count);
    }
    return Due;
  }

  /// Whether the `// expect:` comment at \p Where names \p Id.
  bool isMarked(const SourceSpan &Where, StringRef CheckName) const {
    auto File = Case.Files.find(Where.File);
    if (File == Case.Files.end())
      return false;
    auto Lines = to_vector_of<StringRef>(split(File->second, '\n'));
    if (!Where.Line || Where.Line > Lines.size())
      return false;
    StringRef Names = Lines[Where.Line - 1].split("// expect: ").second.trim();
    return is_contained(split(Names, '|'), CheckName);
  }

  bool isMarked(const Finding &Found) const {
    return isMarked(Found.Where, Found.CheckName) ||
           any_of(Found.Notes, [&](const Note &Related) {
             return isMarked(Related.Where, Found.CheckName);
           });
  }

  static std::string describe(const Finding &Found) {
    return (Found.Where.File + ":" + Twine(Found.Where.Line) + ": " +
            Found.Message + " [" + Found.CheckName + "]\n")
        .str();
  }

  void reportGap(const KernelCoverage &Kernel, const Note &Reason) {
    Out << "'" << Kernel.Name << "' is not analysed fully, because of line "
        << Reason.Where.Line << ". If that is right, add this line to "
        << Kernel.Where.File << ", or write PARTIAL(" << headers()
        << ") if only these headers need it:\n// PARTIAL: " << Reason.Message
        << '\n';
  }

  void reportStale(const Directive &Exception) {
    Out << "This exception does not apply with the " << headers()
        << " headers; remove it:\n"
        << Exception.Line << '\n';
  }

  const LabelledCase &Case;
  raw_ostream &Out;
};

} // namespace

std::string departuresFromLabels(const LabelledCase &Case,
                                 const AnalysisResult &Result) {
  std::string Departures;
  raw_string_ostream Out(Departures);
  LabelChecker Checker(Case, Out);
  Checker.checkFindings(Result.Findings);
  Checker.checkCoverage(Result.Kernels);
  return Departures;
}

} // namespace smemlint
