#include "engine/search/Multiples.h"

namespace smemlint {

using ir::Op;
using ir::Type;
using InBlock = KernelInputs::InBlock;

Term Multiples::divides(Term Divisor, Term Value) {
  return Terms.binary(Op::Eq,
                      Terms.binary(Op::Rem, Terms.cast(Type::I64, Value),
                                   Terms.cast(Type::I64, Divisor)),
                      Terms.constant(Type::I64, 0));
}

void Multiples::add(Term Condition) {
  if (Inputs.kindsIn(Condition) == KernelInputs::OfLaunch)
    Found.insert(Condition);
}

static bool isIntegerTest(const TermPool &Terms, const TermNode &N) {
  return N.Kind == Op::Lt && Terms[N.A].Ty < Type::Ptr;
}

void Multiples::noteLoop(Term FirstTest, Term SecondTest,
                         uint32_t FirstOfBody) {
  const TermNode First = Terms[FirstTest], Second = Terms[SecondTest];
  constexpr uint8_t Uniform = KernelInputs::OfLaunch | KernelInputs::OfBlock;
  if (!isIntegerTest(Terms, First) || Second.Kind != Op::Lt ||
      First.B != Second.B || (Inputs.kindsIn(SecondTest) & ~Uniform))
    return;
  std::vector<Term> Tests, Bound = Terms.inputsOf(First.B);
  for (Term T = {FirstOfBody}; T.Id < Terms.size(); ++T.Id)
    if ((Terms[T].Kind == Op::Lt || Terms[T].Kind == Op::Min) &&
        T != FirstTest && T != SecondTest)
      Tests.push_back(T);
  if (llvm::any_of(Terms.inputsOf(Tests), [&](Term Input) {
        return Inputs.kindsIn(Input) == KernelInputs::OfLaunch &&
               llvm::binary_search(Bound, Input);
      }))
    return;
  auto FromStart = [&](Term T) {
    return Inputs.specialize(Terms.binary(Op::Sub, T, First.A), 0,
                             InBlock::Last);
  };
  Steps.emplace_back(FromStart(Second.A), FromStart(First.B));
}

Term Multiples::isAligned(Term Offset, uint32_t AlignBytes) {
  if (AlignBytes < 2 || !(Inputs.kindsIn(Offset) & KernelInputs::OfLaunch))
    return {};
  return divides(Terms.constant(Type::I64, AlignBytes),
                 Inputs.specialize(Offset, 1, InBlock::Second));
}

void Multiples::noteWideAccess(Term Offset, uint32_t AlignBytes) {
  WideAccesses.emplace(Offset, AlignBytes);
}

/// A division rounds down, unless the code also looks at the remainder or adds
/// to the quotient:
///   int pairs = n / 2;
///   int blocks = n / 256 + 1;
void Multiples::noteDivisions(uint32_t End) {
  std::set<Term> Excused;
  std::vector<Term> Divisions;
  for (Term T = {1}; T.Id < End; ++T.Id) {
    const TermNode &N = Terms[T];
    if (N.Ty >= Type::Ptr || Inputs.kindsIn(T) != KernelInputs::OfLaunch)
      continue;
    if (N.Kind == Op::Div || N.Kind == Op::Shr)
      Divisions.push_back(T);
    else if (N.Kind == Op::Rem || N.Kind == Op::BitAnd ||
             (N.Kind == Op::Add && Terms.valueOf(N.B) == 1))
      Excused.insert(N.A);
  }
  for (Term Quotient : Divisions) {
    const TermNode N = Terms[Quotient];
    if (!Excused.contains(Quotient) && !Excused.contains(N.A))
      add(divides(N.Kind == Op::Div
                      ? N.B
                      : Terms.binary(Op::Shl, Terms.constant(N.Ty, 1), N.B),
                  N.A));
  }
}

/// One test stands for all the elements that a thread takes at once:
///   if (4 * t < n) ((float4 *)tile)[t] = ((const float4 *)x)[t];
void Multiples::noteStridedTests(uint32_t End) {
  for (Term T = {1}; T.Id < End; ++T.Id) {
    const TermNode N = Terms[T];
    if (!isIntegerTest(Terms, N) ||
        !(Inputs.kindsIn(N.A) & KernelInputs::OfThread) ||
        Inputs.kindsIn(N.B) != KernelInputs::OfLaunch)
      continue;
    Term Step =
        Terms.binary(Op::Sub, Inputs.specialize(N.A, 1, InBlock::Second),
                     Inputs.specialize(N.A, 0, InBlock::Second));
    if (Terms.valueOf(Step).value_or(2) > 1)
      add(divides(Step, N.B));
  }
}

std::vector<Term> Multiples::finish() {
  const uint32_t End = Terms.size();
  noteDivisions(End);
  noteStridedTests(End);
  for (auto [Step, Length] : Steps)
    add(divides(Step, Length));
  for (auto [Offset, AlignBytes] : WideAccesses)
    add(isAligned(Offset, AlignBytes));
  return {Found.begin(), Found.end()};
}

} // namespace smemlint
