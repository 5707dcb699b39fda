// Draws a launch's shared memory: a row for each region, piece and fault, all
// on one scale.

#include "tool/report/HtmlParts.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace smemlint {
namespace {

constexpr size_t MaxPiecesDrawn = 24;
/// As many as the style sheet has.
constexpr unsigned NumColours = 4;

/// The region's own bytes, and all that is touched outside them.
ByteRange extentOf(const MappedRegion &Region) {
  ByteRange Whole = {0, int64_t(Region.SizeBytes)};
  for (const MappedPiece &Piece : Region.Pieces)
    Whole = {std::min(Whole.Begin, Piece.Touched.Begin),
             std::max(Whole.End, Piece.Touched.End)};
  return Whole;
}

StringRef nameOfFault(FaultKind Kind) {
  if (Kind == FaultKind::Overlap)
    return "overlap";
  return Kind == FaultKind::Alignment ? "misaligned" : "overrun";
}

std::string describe(ByteRange Bytes) {
  return formatv("{0} to {1}", Bytes.Begin, Bytes.End - 1);
}

class MapWriter {
public:
  MapWriter(int64_t TotalBytes, raw_ostream &Out)
      : TotalBytes(std::max<int64_t>(TotalBytes, 1)), Out(Out) {}

  void write(const MappedRegion &Region, const std::set<FaultKind> &Reported) {
    ByteRange Extent = extentOf(Region);
    Origin -= Extent.Begin;
    std::vector<MappedFault> Faults = Region.Faults;
    erase_if(Faults, [&](const MappedFault &Fault) {
      return !Reported.contains(Fault.Kind);
    });

    row("region",
        Region.IsDynamic ? "dynamic memory" : Region.Name + " (static)",
        bar("given", {0, int64_t(Region.SizeBytes)}),
        formatv("{0} bytes{1}", Region.SizeBytes,
                Region.Pieces.empty() ? ", untouched" : ""));
    for (const MappedPiece &Piece :
         ArrayRef(Region.Pieces).take_front(MaxPiecesDrawn))
      writePiece(Piece, Region, Faults);
    if (Region.Pieces.size() > MaxPiecesDrawn)
      row("piece", formatv("{0} more", Region.Pieces.size() - MaxPiecesDrawn),
          "", "");
    for (const MappedFault &Fault : Faults)
      row("fault", nameOfFault(Fault.Kind).str(), bar("bad", Fault.Bytes),
          describe(Fault.Bytes));
    Origin += Extent.End;
  }

private:
  void writePiece(const MappedPiece &Piece, const MappedRegion &Region,
                  ArrayRef<MappedFault> Faults) {
    std::string Bars, Range;
    if (Piece.IsOpenEnded)
      Bars = bar("maybe", {Piece.Touched.Begin, int64_t(Region.SizeBytes)});
    if (Piece.Touched.size()) {
      Bars += bar("c" + std::to_string(Pieces++ % NumColours), Piece.Touched);
      Range = describe(Piece.Touched) + (Piece.IsOpenEnded ? ", and " : "");
    }
    for (const MappedFault &Fault : Faults)
      if (ByteRange Common = {std::max(Fault.Bytes.Begin, Piece.Touched.Begin),
                              std::min(Fault.Bytes.End, Piece.Touched.End)};
          Common.size() > 0)
        Bars += bar("band", Common);
    row("piece", Piece.Name, Bars,
        Range + (Piece.IsOpenEnded ? "indexed by data" : ""));
  }

  std::string bar(StringRef Class, ByteRange Bytes) const {
    auto Percent = [&](int64_t Count) {
      return 100.0 * double(std::max<int64_t>(Count, 0)) / double(TotalBytes);
    };
    return formatv(R"(<i class="{0}" style="left:{1:f2}%;width:{2:f2}%"></i>)",
                   Class, Percent(Origin + Bytes.Begin), Percent(Bytes.size()));
  }

  void row(StringRef Class, const std::string &Label, StringRef Bars,
           const std::string &Figures) {
    Out << formatv(R"(<div class="{0}"><span>{1}</span>)"
                   R"(<span class="track">{2}</span><span>{3}</span></div>)",
                   Class, escaped(Label), Bars, Figures)
        << '\n';
  }

  const int64_t TotalBytes;
  raw_ostream &Out;
  /// Where the present region's first byte lies on the scale.
  int64_t Origin = 0;
  unsigned Pieces = 0;
};

} // namespace

void writeMemoryMap(ArrayRef<MappedRegion> Regions,
                    const std::set<FaultKind> &Reported, raw_ostream &Out) {
  if (Regions.empty())
    return;
  int64_t TotalBytes = 0;
  for (const MappedRegion &Region : Regions)
    TotalBytes += extentOf(Region).size();
  Out << R"(<figure class="map" aria-label="Map of shared memory">)" << '\n';
  MapWriter Writer(TotalBytes, Out);
  for (const MappedRegion &Region : Regions)
    Writer.write(Region, Reported);
  Out << "</figure>\n";
}

} // namespace smemlint
