// One 64-bit integer for each thread of a block.

#ifndef SMEMLINT_CHECKS_BLOCK_COLUMN_H
#define SMEMLINT_CHECKS_BLOCK_COLUMN_H

#include "checks/analysis/ArchLimits.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include <algorithm>
#include <memory>
#include <optional>

namespace smemlint {

/// Lane I holds `Offset + Scale * Row[I]`, wrapping. Most index arithmetic adds
/// or multiplies by a value that all threads share, and so touches no row.
class Column {
public:
  /// For loops over lanes: no branch, and no pointer to chase.
  struct View {
    uint64_t Offset, Scale;
    const int64_t *Row;
    int64_t operator[](unsigned Lane) const {
      return Offset + Scale * Row[Lane];
    }
  };

  Column(int64_t Uniform = 0) : Offset(Uniform) {}

  /// Fills a column with \p At of each lane.
  template <typename Function> static Column make(unsigned Lanes, Function At) {
    Builder Made(Lanes);
    for (unsigned Lane = 0; Lane < Lanes; ++Lane)
      Made[Lane] = At(Lane);
    return Made.finish();
  }

private:
  struct Row : llvm::RefCountedBase<Row> {
    Row(std::unique_ptr<int64_t[]> Lanes, int64_t Min, int64_t Max)
        : Lanes(std::move(Lanes)), Min(Min), Max(Max) {}

    std::unique_ptr<int64_t[]> Lanes;
    int64_t Min, Max;
  };

public:
  /// A column whose lanes must all be set before it is finished.
  class Builder {
  public:
    explicit Builder(unsigned Lanes) : Count(Lanes), Data(new int64_t[Lanes]) {}
    int64_t &operator[](unsigned Lane) { return Data[Lane]; }
    void fill(int64_t Value) { std::fill_n(Data.get(), Count, Value); }

    Column finish() {
      int64_t Min = Data[0], Max = Min;
      for (unsigned Lane = 1; Lane < Count; ++Lane) {
        Min = std::min(Min, Data[Lane]);
        Max = std::max(Max, Data[Lane]);
      }
      if (Min == Max)
        return Min;
      Column Made;
      Made.Scale = 1;
      Made.Varying = new Row(std::move(Data), Min, Max);
      return Made;
    }

  private:
    unsigned Count;
    std::unique_ptr<int64_t[]> Data;
  };

  bool isUniform() const { return !Varying; }
  bool isZero() const { return !Varying && !Offset; }
  /// Whether some lanes may be 0 and others not, as far as is quick to tell.
  bool mayHaveZeros() const { return Varying && !Offset && Scale == 1; }
  int64_t operator[](unsigned Lane) const { return view()[Lane]; }
  View view() const {
    static constexpr int64_t Zeros[MaxBlockThreads] = {};
    return {Offset, Scale, Varying ? Varying->Lanes.get() : Zeros};
  }

  /// The least and greatest lanes as signed numbers, unless some lane wraps.
  std::optional<std::pair<int64_t, int64_t>> bounds() const {
    int64_t A = 0, B = 0;
    if (Varying && (__builtin_mul_overflow(int64_t(Scale), Varying->Min, &A) ||
                    __builtin_mul_overflow(int64_t(Scale), Varying->Max, &B)))
      return std::nullopt;
    if (__builtin_add_overflow(A, int64_t(Offset), &A) ||
        __builtin_add_overflow(B, int64_t(Offset), &B))
      return std::nullopt;
    return std::pair(std::min(A, B), std::max(A, B));
  }

  Column times(uint64_t Factor) const {
    return with(Offset * Factor, Scale * Factor);
  }

  /// `*this + Factor * Other`.
  Column plus(const Column &Other, uint64_t Factor, unsigned Lanes) const {
    if (!Varying || !Other.Varying || Varying == Other.Varying)
      return (Varying ? *this : Other)
          .with(Offset + Factor * Other.Offset, Scale + Factor * Other.Scale);
    View A = view(), B = Other.view();
    return make(Lanes, [&](unsigned L) { return A[L] + Factor * B[L]; });
  }

  /// True only if equal, but equal columns may be represented differently.
  bool operator==(const Column &) const = default;

private:
  Column with(uint64_t NewOffset, uint64_t NewScale) const {
    Column Made(NewOffset);
    if (NewScale) {
      Made.Scale = NewScale;
      Made.Varying = Varying;
    }
    return Made;
  }

  uint64_t Offset = 0, Scale = 0;
  llvm::IntrusiveRefCntPtr<const Row> Varying;
};

} // namespace smemlint

#endif
