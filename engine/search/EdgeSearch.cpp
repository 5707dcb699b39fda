#include "engine/search/EdgeSearch.h"
#include "engine/ir/Fold.h"

namespace smemlint {

using ir::Op;

constexpr size_t MaxBoundaries = 4;

bool EdgeSearch::isAdmitted() {
  return Space.holds(Parts.Guards) && Space.holds(Choices) &&
         Space.holds(Parts.Validity);
}

/// Whether a guard that compares with a constant rejects the present values.
/// `k <= n` bounds nothing while `n` is free.
bool EdgeSearch::isBoundedByGuard() {
  return llvm::any_of(Parts.Guards, [&](Term Guard) {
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

std::optional<int64_t> EdgeSearch::largestAdmitted(Term Input) {
  auto Admits = [&](int64_t Value) {
    Values.set(Input, Value);
    return Values[Input] == Value && isAdmitted();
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
  if (Space.shapes() == Shapes::Any ||
      !llvm::binary_search(Parts.BlockInputs, Input))
    for (int64_t Step = Floor / 2; Step >= WarpThreads; Step /= 2)
      if (Admits(Best + Step))
        Best += Step;
  return Best;
}

void EdgeSearch::forEachLargestAdmitted(llvm::function_ref<void(Term)> Visit) {
  size_t Visited = 0;
  InputValues Smallest = Values.inputs();
  std::vector<Term> Guarded = Terms.inputsOf(Parts.Guards);
  for (llvm::ArrayRef<Term> Roots :
       {llvm::ArrayRef(Parts.Shape), llvm::ArrayRef(Parts.Everything)}) {
    Values.reset(Smallest);
    for (Term Input : Space.flowOf(Roots).Inputs) {
      auto It = llvm::find(Guarded, Input);
      if (It == Guarded.end() || !Space.isSize(Input) ||
          Visited >= MaxBoundaries)
        continue;
      Guarded.erase(It);
      Values.reset(Smallest);
      std::optional<int64_t> Largest = largestAdmitted(Input);
      if (!Largest || *Largest == Smallest[Input])
        continue;
      Values.set(Input, *Largest);
      Visit(Input);
      ++Visited;
    }
  }
}

Term EdgeSearch::passLimit(uint64_t LimitBytes) {
  const HostLaunch &Launch = Space.launch();
  InputValues Start = Values.inputs();
  for (Term Input : Space.flowOf(Launch.Bytes).Inputs) {
    Values.reset(Start);
    auto Exceeds = [&](int64_t Value) {
      Values.set(Input, Value);
      return uint64_t(Values[Launch.Bytes]) > LimitBytes;
    };
    int64_t Low = Start[Input], High = MaxMeaningfulBound;
    if (!Space.isSize(Input) || Exceeds(Low) || !Exceeds(High))
      continue;
    while (High - Low > 1)
      (Exceeds((Low + High) / 2) ? High : Low) = (Low + High) / 2;
    Values.set(Input, High);
    if (!isAdmitted())
      continue;
    return Input;
  }
  return {};
}

} // namespace smemlint
