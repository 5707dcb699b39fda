#include "engine/search/Valuation.h"
#include "engine/ir/Fold.h"
#include "llvm/ADT/DenseSet.h"
#include <cmath>

namespace smemlint {

using ir::Op;
using ir::Type;

void Valuation::suppose(Term Input, int64_t Value) {
  const TermNode &N = Terms[Input];
  if (std::exchange(ChangedBits, N.InputBits) != N.InputBits)
    ChangedSince = Version;
  Memo &Own = memoOf(Input);
  Own.Value = {ir::normalize(N.Ty, Value)};
  Own.Version = ++Version;
}

Valuation::Result Valuation::compute(Term T) {
  ++Computed;
  const TermNode &N = Terms[T];
  if (N.Kind == Op::Const)
    return {N.Payload};
  if (N.Kind == Op::Input) {
    auto It = Inputs.find(T);
    return {It == Inputs.end() ? 0 : It->second};
  }
  Result A = evaluate(N.A);
  switch (N.Kind) {
  case Op::If:
    return evaluate(A.Bits ? N.B : N.C);
  case Op::Not:
    return {!A.Bits};
  case Op::And:
    return {A.Bits && evaluate(N.B).Bits};
  case Op::Or:
    return {A.Bits || evaluate(N.B).Bits};
  default:
    break;
  }
  Type Ty = Terms[N.A].Ty;
  Result B = N.B ? evaluate(N.B) : Result();
  std::optional<int64_t> Bits;
  if (N.Kind == Op::Cast)
    Bits = ir::foldCast(N.Ty, Ty, A.Bits);
  else if (N.Kind == Op::Math)
    Bits = ir::foldMath(ir::MathFn(N.Payload), N.Ty, Ty, A.Bits, Terms[N.B].Ty,
                        B.Bits);
  else
    Bits = ir::foldBinary(N.Kind, Ty, A.Bits, B.Bits);
  unsigned Excess = std::max(A.Excess, B.Excess);
  // Products of sizes stay clear of 2^31, as they must in a real run.
  if (N.Kind == Op::Mul && Ty == Type::I32) {
    int Width = std::ilogb(std::fabs(double(A.Bits) * double(B.Bits)) + 1);
    Excess = Width > 30 ? Excess + Width - 30 : Excess;
  }
  return {Bits.value_or(0), Excess + !Bits};
}

double Valuation::distance(Term Condition, bool Wanted) {
  if ((evaluate(Condition).Bits != 0) == Wanted)
    return 0;
  Memo &Known = Memos[Condition.Id];
  if (!isCurrent(Known.DistanceVersion[Wanted], Condition)) {
    Known.Distance[Wanted] = measure(Condition, Wanted);
    Known.DistanceVersion[Wanted] = Version;
  }
  return Known.Distance[Wanted];
}

double Valuation::measure(Term Condition, bool Wanted) {
  const TermNode &N = Terms[Condition];
  if (N.Kind == Op::Not)
    return distance(N.A, !Wanted);
  if (N.Kind == Op::And || N.Kind == Op::Or) {
    double A = distance(N.A, Wanted), B = distance(N.B, Wanted);
    return (N.Kind == Op::And) == Wanted ? A + B : std::min(A, B);
  }
  if (!ir::isComparison(N.Kind))
    return 1;
  Type Ty = Terms[N.A].Ty;
  double Gap = std::fabs(ir::toDouble(Ty, (*this)[N.A]) -
                         ir::toDouble(Ty, (*this)[N.B]));
  // One unmet condition outweighs any gap, so the search never trades it.
  return 1 + (std::isfinite(Gap) ? std::log2(1 + Gap) / 128 : 1);
}

void Valuation::walkCulprits(Term Unmet, llvm::function_ref<void(Term)> Visit) {
  llvm::SmallDenseSet<uint32_t, 64> Seen;
  llvm::SmallVector<Term, 32> Work = {Unmet};
  while (!Work.empty()) {
    Term T = Work.pop_back_val();
    if (!T || !Seen.insert(T.Id).second)
      continue;
    Visit(T);
    const TermNode &N = Terms[T];
    if (N.Kind == Op::If) {
      Work.append({N.A, chosen(T)});
      continue;
    }
    // Only an operand that agrees with an And or an Or has decided it.
    bool IsLogic = N.Kind == Op::And || N.Kind == Op::Or;
    for (Term Operand : {N.A, N.B})
      if (!IsLogic || !(*this)[Operand] == !(*this)[T])
        Work.push_back(Operand);
  }
}

Term Valuation::chosen(Term T) {
  const TermNode &N = Terms[T];
  if (N.Kind == Op::If)
    return (*this)[N.A] ? N.B : N.C;
  if (N.Kind != Op::Min && N.Kind != Op::Max)
    return {};
  // On a tie the constant wins: the program fixes that value.
  if ((*this)[N.A] == (*this)[N.B])
    return Terms.valueOf(N.A) ? N.A : N.B;
  return (*this)[T] == (*this)[N.A] ? N.A : N.B;
}

} // namespace smemlint
