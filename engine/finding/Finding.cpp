#include "engine/finding/Finding.h"

namespace smemlint {

/// The axes that \p Extent has, of \p Index.
static std::string joinAxes(Dim3 Index, Dim3 Extent, const char *Separator) {
  std::string Text = std::to_string(Index.X);
  if (Extent.Y > 1 || Extent.Z > 1)
    Text += Separator + std::to_string(Index.Y);
  if (Extent.Z > 1)
    Text += Separator + std::to_string(Index.Z);
  return Text;
}

std::string coordinates(Dim3 Index, Dim3 Extent) {
  std::string Text = joinAxes(Index, Extent, ", ");
  return Extent.count() == Extent.X ? Text : "(" + Text + ")";
}

std::string describeShape(Dim3 Shape) { return joinAxes(Shape, Shape, "x"); }

} // namespace smemlint
