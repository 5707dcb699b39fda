#include "tool/output/Formats.h"
#include "tool/output/Glyphs.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {
namespace {

constexpr size_t MostLinesPerList = 5;

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

/// Things that went wrong, grouped by cause so that one absent header is one
/// line however many files include it.
class CauseList {
public:
  void add(const std::string &Cause, std::string Place) {
    std::vector<std::string> &Places = Causes[Cause];
    if (!is_contained(Places, Place))
      Places.push_back(std::move(Place));
  }

  void write(raw_ostream &Out, bool Verbose) {
    auto Sorted = Causes.takeVector();
    stable_sort(Sorted, [](const auto &A, const auto &B) {
      return A.second.size() > B.second.size();
    });
    size_t Shown = Verbose ? Sorted.size() : MostLinesPerList;
    for (const auto &[Cause, Places] : ArrayRef(Sorted).take_front(Shown)) {
      for (StringRef Place :
           ArrayRef(Places).take_front(Verbose ? Places.size() : 1)) {
        Out << "  " << printable(Place) << ": " << printable(Cause);
        if (!Verbose && Places.size() > 1)
          Out << " (and " << Places.size() - 1 << " more like it)";
        Out << '\n';
      }
    }
    if (Sorted.size() > Shown)
      Out << "  and " << counted(Sorted.size() - Shown, "other cause")
          << "; --verbose lists all\n";
  }

private:
  MapVector<std::string, std::vector<std::string>,
            std::map<std::string, unsigned>>
      Causes;
};

class SummaryWriter {
public:
  SummaryWriter(const Report &Whole, StringRef Root, raw_ostream &Out,
                bool Verbose)
      : Whole(Whole), Root(Root), Out(Out), Verbose(Verbose) {}

  void write() {
    for (const Note &Each : Whole.Warnings)
      Out << printable(describePlace(Each.Where, Root))
          << ": warning: " << printable(Each.Message) << '\n';
    if (any_of(Whole.Files, [](const FileReport &File) {
          return File.UsedBuiltins && File.Failure.empty();
        }))
      Out << "No CUDA toolkit in use: parsed with built-in declarations "
             "(see --cuda-path).\n";
    writeProblems();
    writeGaps(Coverage::Partial, " analysed partly:\n");
    writeGaps(Coverage::None, " not analysed:\n");
    writeFailures();
    writeTotals();
  }

private:
  void writeProblems() {
    CauseList List;
    size_t Files = 0;
    for (const FileReport &File : Whole.Files) {
      Files += !File.Problems.empty();
      // Later errors mostly follow from an absent header, or from the first.
      for (auto [Position, Problem] : enumerate(File.Problems))
        if (Verbose || Position == 0 || Problem.IsAbsentHeader)
          List.add(Problem.Message, Problem.Where.File.empty()
                                        ? describePlace({File.Path}, Root)
                                        : describePlace(Problem.Where, Root));
    }
    if (Files > 0)
      Out << counted(Files, "file")
          << " had errors; code that depends on them was left out:\n";
    List.write(Out, Verbose);
  }

  size_t countKernels(Coverage Extent) const {
    return count_if(Whole.Kernels, [&](const KernelCoverage &Kernel) {
      return Kernel.Extent == Extent;
    });
  }

  void writeGaps(Coverage Extent, StringRef Heading) {
    CauseList List;
    for (const KernelCoverage &Kernel : Whole.Kernels) {
      if (Kernel.Extent != Extent)
        continue;
      for (const Note &Reason :
           ArrayRef(Kernel.Reasons).take_front(Verbose ? SIZE_MAX : 1)) {
        const SourceSpan &Where =
            Reason.Where.File.empty() ? Kernel.Where : Reason.Where;
        List.add(Reason.Message,
                 describePlace(Where, Root) + ": in '" + Kernel.Name + "'");
      }
    }
    if (size_t Count = countKernels(Extent))
      Out << counted(Count, "kernel") << Heading;
    List.write(Out, Verbose);
  }

  void writeFailures() {
    for (const FileReport &File : Whole.Files)
      if (!File.Failure.empty())
        Out << printable(describePlace({File.Path}, Root))
            << ": error: not analysed: " << printable(File.Failure) << '\n';
  }

  void writeTotals() {
    size_t Failed = count_if(Whole.Files, [](const FileReport &File) {
      return !File.Failure.empty();
    });
    Out << (Whole.Findings.empty() ? "No findings"
                                   : counted(Whole.Findings.size(), "finding"))
        << " in " << counted(Whole.Files.size() - Failed, "file");
    if (Failed > 0)
      Out << "; " << counted(Failed, "file") << " could not be analysed";
    Out << ". " << counted(Whole.Kernels.size(), "kernel") << ": "
        << countKernels(Coverage::Full) << " analysed fully, "
        << countKernels(Coverage::Partial) << " partly, "
        << countKernels(Coverage::None) << " not at all.\n";

    std::vector<std::string> Parts;
    auto Mention = [&](size_t Count, StringRef Why) {
      if (Count > 0)
        Parts.push_back((Twine(Count) + Why).str());
    };
    Mention(Whole.Hidden.NoLint, " under NOLINT");
    Mention(Whole.Hidden.Baseline, " in the baseline");
    Mention(Whole.Hidden.Possible, " possible (see --possible)");
    if (!Parts.empty())
      Out << "Not shown: " << join(Parts, ", ") << ".\n";
  }

  const Report &Whole;
  StringRef Root;
  raw_ostream &Out;
  bool Verbose;
};

} // namespace

void renderSummary(const Report &Whole, const RenderContext &Context,
                   raw_ostream &Out, bool Verbose) {
  SummaryWriter(Whole, Context.Root, Out, Verbose).write();
}

} // namespace smemlint
