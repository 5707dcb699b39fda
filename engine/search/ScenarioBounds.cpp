// Scenarios at the edges: the largest inputs that guards admit, and the
// smallest that pass a limit.

#include "engine/ir/Fold.h"
#include "engine/search/ScenarioMaker.h"
#include "llvm/Support/FormatVariadic.h"

namespace smemlint {

using ir::Op;

constexpr size_t MaxBoundaries = 4;

/// Whether a guard that compares with a constant rejects the present values.
/// `k <= n` bounds nothing while `n` is free.
bool ScenarioMaker::isBoundedByGuard() {
  return llvm::any_of(Guards, [&](Term Guard) {
    if (Values[Guard])
      return false;
    bool IsConstantBound = true;
    Terms.walk(Guard, [&](Term T) {
      const TermNode &N = Terms[T];
      if (N.Kind == Op::Input)
        IsConstantBound &= !Terms.inputOf(T).IsLost;
      if (ir::isComparison(N.Kind))
        IsConstantBound &= Terms.valueOf(N.A) || Terms.valueOf(N.B);
    });
    return IsConstantBound;
  });
}

std::optional<int64_t> ScenarioMaker::largestAdmitted(const Variant &Way,
                                                      Term Input) {
  auto Admits = [&](int64_t Value) {
    Values.set(Input, Value);
    return Values[Input] == Value && holds(Guards) && holds(Way.Choices) &&
           holds(Validity);
  };
  int64_t Best = Values[Input];
  if (Best <= 0)
    return std::nullopt;
  for (int64_t Power = 1; Power <= MaxMeaningfulBound; Power *= 2)
    if (Power > Best && Admits(Power))
      Best = Power;
  int64_t Floor = llvm::bit_floor(uint64_t(Best));
  Values.set(Input, 2 * Floor);
  if (Best >= MaxMeaningfulBound || !isBoundedByGuard())
    return std::nullopt;
  // Kernels often rely on a block that is a power of two, and say nothing.
  if (Admitted == AnyShapes || !llvm::binary_search(BlockInputs, Input))
    for (int64_t Step = Floor / 2; Step >= WarpThreads; Step /= 2)
      if (Admits(Best + Step))
        Best += Step;
  return Best;
}

std::vector<Scenario> ScenarioMaker::boundaries(const Variant &Way) {
  std::vector<Scenario> Found;
  if (Guards.empty() || !reach(Way, Purpose::Boundary))
    return Found;
  InputValues Smallest = Values.inputs();
  std::vector<Term> Guarded = Terms.inputsOf(Guards);
  for (llvm::ArrayRef<Term> Roots :
       {llvm::ArrayRef(Shape), llvm::ArrayRef(Everything)}) {
    Values.reset(Smallest);
    for (Term Input : flowOf(Roots).Inputs) {
      auto It = llvm::find(Guarded, Input);
      if (It == Guarded.end() || !isSize(Input) ||
          Found.size() >= MaxBoundaries)
        continue;
      Guarded.erase(It);
      Values.reset(Smallest);
      std::optional<int64_t> Largest = largestAdmitted(Way, Input);
      if (!Largest || *Largest == Smallest[Input])
        continue;
      Values.set(Input, *Largest);
      Found.push_back(snapshot(Way, Purpose::Boundary));
    }
  }
  return Found;
}

std::optional<Scenario> ScenarioMaker::exceeding(const Variant &Way,
                                                 uint64_t LimitBytes) {
  if (!Launch.Bytes || Terms.valueOf(Launch.Bytes) ||
      !reach(Way, Purpose::Typical))
    return std::nullopt;
  InputValues Start = Values.inputs();
  for (Term Input : flowOf(Launch.Bytes).Inputs) {
    Values.reset(Start);
    auto Exceeds = [&](int64_t Value) {
      Values.set(Input, Value);
      return uint64_t(Values[Launch.Bytes]) > LimitBytes;
    };
    int64_t Low = Start[Input], High = MaxMeaningfulBound;
    if (!isSize(Input) || Exceeds(Low) || !Exceeds(High))
      continue;
    while (High - Low > 1)
      (Exceeds((Low + High) / 2) ? High : Low) = (Low + High) / 2;
    Values.set(Input, High);
    if (!holds(Guards) || !holds(Way.Choices) || !holds(Validity))
      continue;
    Scenario Made = snapshot(Way, Purpose::Huge);
    if (llvm::StringRef Name = Terms.inputOf(Input).Name; !Name.empty())
      Made.Threshold = llvm::formatv("'{0}' > {1}", Name, Low);
    return Made;
  }
  return std::nullopt;
}

} // namespace smemlint
