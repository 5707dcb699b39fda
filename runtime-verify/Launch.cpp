#include "runtime-verify/Launch.h"
#include "engine/ir/Fold.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

using namespace llvm;

namespace smemlint::verify {
namespace {

using runner::FieldKind;

runner::Shape shapeOf(Dim3 Extent) { return {Extent.X, Extent.Y, Extent.Z}; }

/// A pointer that the witness leaves open gets a buffer of its own, numbered
/// downwards to keep clear of the witness's.
runner::Field fieldOf(const ArgumentField &Scalar, StringRef Spelling,
                      int64_t &LastOwnBuffer) {
  runner::Field Made = {Scalar.OffsetBytes, ir::sizeInBytes(Scalar.Ty)};
  if (Scalar.Bits) {
    Made.Bits = *Scalar.Bits;
  } else if (Scalar.Ty == ir::Type::Ptr) {
    bool IsTable = Spelling.substr(Spelling.rfind('>') + 1).count('*') > 1;
    Made.Kind = IsTable ? FieldKind::Table : FieldKind::Buffer;
    Made.Bits = Scalar.Buffer ? *Scalar.Buffer : --LastOwnBuffer;
  } else if (ir::isFloat(Scalar.Ty)) {
    Made.Bits = ir::fromDouble(Scalar.Ty, 1);
  } else {
    Made.Kind = FieldKind::Open;
  }
  return Made;
}

bool haveSameArguments(const Witness &A, const Witness &B) {
  auto SameField = [](const ArgumentField &X, const ArgumentField &Y) {
    return X.OffsetBytes == Y.OffsetBytes && X.Bits == Y.Bits;
  };
  return std::equal(
      A.Arguments.begin(), A.Arguments.end(), B.Arguments.begin(),
      B.Arguments.end(), [&](const Argument &X, const Argument &Y) {
        return std::equal(X.Fields.begin(), X.Fields.end(), Y.Fields.begin(),
                          Y.Fields.end(), SameField);
      });
}

} // namespace

runner::Variant variantOf(const Witness &Launch) {
  runner::Variant Made = {.Grid = shapeOf(Launch.Grid),
                          .Block = shapeOf(Launch.Block),
                          .BlockIndex = shapeOf(Launch.BlockIndex),
                          .StaticBytes = Launch.StaticBytes,
                          .DynamicBytes = Launch.DynamicBytes};
  if (Launch.OptInBytes)
    Made.OptInBytes = int64_t(*Launch.OptInBytes);
  int64_t LastOwnBuffer = 0;
  for (const Argument &Each : Launch.Arguments) {
    runner::Parameter &Passed = Made.Parameters.emplace_back(
        runner::Parameter{Each.Name, Each.SizeBytes});
    for (const ArgumentField &Scalar : Each.Fields)
      if (Scalar.OffsetBytes + ir::sizeInBytes(Scalar.Ty) <= Each.SizeBytes)
        Passed.Fields.push_back(
            fieldOf(Scalar, Each.TypeSpelling, LastOwnBuffer));
  }
  return Made;
}

Witness launchAfterFix(const Witness &Flagged, ArrayRef<Witness> Patched) {
  if (Patched.empty())
    return Flagged;
  auto Similarity = [&](const Witness &Launch) {
    return std::tuple(
        Launch.Block == Flagged.Block, haveSameArguments(Launch, Flagged),
        Launch.NeededBytes == Flagged.NeededBytes,
        Launch.DynamicBytes == Flagged.DynamicBytes, Launch.NeededBytes);
  };
  Witness Closest = *max_element(Patched, [&](const auto &A, const auto &B) {
    return Similarity(A) < Similarity(B);
  });
  // Scenarios that differ only in their arguments are listed once, and another
  // one's arguments might never have shown the fault.
  bool IsSameScenario = Closest.Block == Flagged.Block &&
                        (haveSameArguments(Closest, Flagged) ||
                         Closest.DynamicBytes == Flagged.DynamicBytes ||
                         Closest.NeededBytes == Flagged.NeededBytes);
  if (!IsSameScenario && Closest.DynamicBytes != Flagged.DynamicBytes)
    return Closest;
  Witness Fixed = Flagged;
  Fixed.StaticBytes = Closest.StaticBytes;
  Fixed.DynamicBytes = Closest.DynamicBytes;
  Fixed.OptInBytes = Closest.OptInBytes;
  return Fixed;
}

} // namespace smemlint::verify
