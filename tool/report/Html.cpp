// Lays out the page: what was analysed, the launches, then each kernel.

#include "tool/report/HtmlParts.h"
#include "tool/report/LaunchReport.h"
#include "tool/report/Tables.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace smemlint {
namespace {

/// The launches, barriers and findings of one kernel, over all its
/// instantiations.
struct KernelSection {
  std::vector<const LaunchSummary *> Launches;
  std::vector<const Finding *> Findings;
  std::vector<BarrierUse> Barriers;
};

/// A macro can define many kernels at one place, so the name counts too.
using KernelKey = std::pair<SourceSpan, StringRef>;

KernelKey kernelOf(const Witness &Launch) {
  return {Launch.KernelDefinition, StringRef(Launch.Kernel).split('<').first};
}

class PageWriter {
public:
  PageWriter(const Report &Whole, const RenderContext &Context,
             raw_ostream &Out)
      : Whole(Whole), Context(Context), Out(Out) {}

  void write() {
    Out << R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>smemlint report</title>
<style>)"
        << styleSheet() << "</style></head><body>\n<h1>smemlint report</h1>\n";
    writeSummary();
    if (Whole.Launches.empty())
      Out << "<p>No launches were found.</p>\n";
    else
      writeTable(launchTable(Whole.Launches, Context.Root), /*Links=*/true);

    std::map<KernelKey, KernelSection> Sections;
    for (const LaunchSummary &Summary : Whole.Launches)
      Sections[kernelOf(Summary.Launch)].Launches.push_back(&Summary);
    for (const Finding &Found : Whole.Findings)
      Sections[kernelOf(Found.Evidence)].Findings.push_back(&Found);
    for (const BarrierUse &Barrier : Whole.Barriers)
      Sections[{Barrier.KernelDefinition, Barrier.Kernel}].Barriers.push_back(
          Barrier);
    for (const auto &[Key, Section] : Sections)
      writeKernel(Key, Section);
    Out << "</body></html>\n";
  }

private:
  /// The page must not look cleaner than the run was.
  void writeSummary() {
    std::string Text;
    raw_string_ostream Summary(Text);
    renderSummary(Whole, Context, Summary, /*Verbose=*/true);
    Out << R"(<pre class="summary">)";
    for (StringRef Line : split(StringRef(Text).rtrim(), '\n'))
      Out << escaped(Line) << '\n';
    Out << "</pre>\n";
  }

  /// With \p Links, the last cell of row I leads to launch I.
  void writeTable(const Table &Shown, bool Links) {
    auto Class = [](const Table::Heading &Column) {
      return Column.IsNumeric ? R"( class="number")" : "";
    };
    Out << R"(<div class="scroll"><table><tr>)";
    for (const Table::Heading &Column : Shown.Headings)
      Out << "<th" << Class(Column) << '>' << Column.Title << "</th>";
    Out << "</tr>\n";
    for (auto [Index, Row] : enumerate(Shown.Rows)) {
      Out << "<tr>";
      for (auto [Column, Cell] : zip(Shown.Headings, Row)) {
        Out << "<td" << Class(Column) << '>';
        if (Links && &Cell == &Row.back())
          Out << formatv(R"(<a href="#launch{0}">{1}</a>)", Index,
                         escaped(Cell));
        else
          Out << escaped(Cell);
        Out << "</td>";
      }
      Out << "</tr>\n";
    }
    Out << "</table></div>\n";
    for (const std::string &Line : Shown.Legend)
      Out << R"(<p class="legend">)" << escaped(Line) << "</p>\n";
  }

  void writeKernel(const KernelKey &Key, const KernelSection &Section) {
    Out << formatv(R"(<section><h2>{0} <span class="place">{1}</span></h2>)",
                   escaped(Key.second),
                   escaped(describePlace(Key.first, Context.Root)))
        << '\n';
    std::set<FaultKind> Reported;
    for (const Finding *Found : Section.Findings)
      Reported.insert(Found->Kind);
    for (const LaunchSummary *Summary : Section.Launches)
      writeLaunch(*Summary, Reported);
    if (!Section.Barriers.empty()) {
      Out << "<h3>Barriers</h3>\n";
      writeTable(barrierTable(Section.Barriers, Context.Root), /*Links=*/false);
    }
    for (const Finding *Found : Section.Findings)
      writeFinding(*Found, Context, Out);
    Out << "</section>\n";
  }

  void writeLaunch(const LaunchSummary &Summary,
                   const std::set<FaultKind> &Reported) {
    const Witness &Launch = Summary.Launch;
    Out << formatv(
               R"(<h3 id="launch{0}">{1} <span class="place">{2}</span></h3>)",
               &Summary - Whole.Launches.data(),
               escaped(describeLaunch(Launch)),
               escaped(describePlace(Launch.Launch, Context.Root)))
        << '\n';
    if (!Summary.Profile) {
      Out << R"(<p class="legend">No block of it was examined.</p>)" << '\n';
      return;
    }
    const LaunchProfile &Profile = *Summary.Profile;
    if (!Profile.Occasion.empty())
      Out << R"(<p class="legend">An example, )" << escaped(Profile.Occasion)
          << ".</p>\n";
    writeMemoryMap(Profile.Regions, Reported, Out);
    if (Profile.Accesses.empty() && !Profile.UnjudgedAccesses)
      return;
    Out << "<details><summary>Loads and stores</summary>\n";
    writeTable(accessTable(Profile, Context.Root), /*Links=*/false);
    Out << "</details>\n";
  }

  const Report &Whole;
  const RenderContext &Context;
  raw_ostream &Out;
};

} // namespace

void renderHtml(const Report &Whole, const RenderContext &Context,
                raw_ostream &Out) {
  PageWriter(Whole, Context, Out).write();
}

} // namespace smemlint
