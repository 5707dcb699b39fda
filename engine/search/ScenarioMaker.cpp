#include "engine/search/ScenarioMaker.h"
#include "engine/ir/Fold.h"
#include "engine/search/Unlaunched.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace smemlint {

using ir::Op;
using ir::Type;

constexpr size_t MaxVariants = 12, MaxChoicesFlipped = 32;
constexpr uint64_t MaxVariantWork = 20'000'000;

void ScenarioMaker::requireValidShape() {
  auto Limit = [&](Term T, uint64_t Most) {
    Type Ty = Terms[T].Ty;
    Validity.push_back(Terms.binary(Op::Ge, T, Terms.constant(Ty, 1)));
    Validity.push_back(Terms.binary(Op::Le, T, Terms.constant(Ty, Most)));
  };
  bool WantsValid = Admitted == ValidShapes;
  Term Threads = Terms.constant(Type::U64, 1);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    // A caller that picks the block leaves out the axes that the kernel
    // ignores.
    bool IsFree = Terms[Launch.Block[Axis]].Kind == Op::Input;
    bool IsIgnored = IsFree && Axis && Axis >= axesUsed(*Launch.Kernel);
    FreeAxes += IsFree && !IsIgnored;
    if (WantsValid || IsIgnored)
      Limit(Launch.Block[Axis], IsIgnored ? 1 : MaxBlockExtents[Axis]);
    if (WantsValid)
      Limit(Launch.Grid[Axis], MaxGridExtents[Axis]);
    Threads = Terms.binary(Op::Mul, Threads,
                           Terms.cast(Type::U64, Launch.Block[Axis]));
  }
  uint32_t Bound = Launch.Kernel->IR->MaxThreads;
  if (WantsValid)
    Limit(Threads, Bound ? std::min(Bound, MaxBlockThreads) : MaxBlockThreads);
}

ScenarioMaker::ScenarioMaker(const Program &Linked, const HostLaunch &Launch,
                             InputSearch &Search, Shapes Admitted)
    : Linked(Linked), Launch(Launch), Search(Search), Terms(Search.terms()),
      Values(Search.values()), Admitted(Admitted) {
  requireValidShape();
  Shape.assign(Launch.Block.begin(), Launch.Block.end());
  if (Launch.Bytes)
    Shape.push_back(Launch.Bytes);
  Varied = Shape;
  std::vector<Term> Pointers;
  for (const HostArgument &Argument : Launch.Arguments)
    for (auto [Offset, Field] : Argument.Fields)
      (Terms[Field].Ty < Type::Ptr ? Varied : Pointers).push_back(Field);
  Everything = Varied;
  llvm::append_range(Everything, Launch.Grid);
  // A term that is not a condition stands for "this does not overflow".
  for (Term T : Everything)
    if (Terms[T].Ty != Type::Bool && !Terms.valueOf(T))
      Validity.push_back(T);
  llvm::erase_if(Validity, [&](Term T) { return Terms.valueOf(T) == 1; });

  std::vector<Term> Roots = Everything;
  llvm::append_range(Roots, Pointers);
  Roots.push_back(Launch.OptInPlusOne);
  if (Launch.Attempt)
    Roots.push_back(Launch.Attempt->Value);
  Inputs = Terms.inputsOf(Roots);
  for (const std::vector<Term> &Group : Search.partition(Launch.Guards)) {
    bool Bears = llvm::any_of(Group, [&](Term Guard) {
      return llvm::any_of(Search.inputsOf(Guard), [&](Term T) {
        return llvm::binary_search(Inputs, T);
      });
    });
    llvm::append_range(Bears ? Guards : OtherGuards, Group);
  }
  llvm::append_range(Roots, Guards);
  Inputs = Terms.inputsOf(Roots);
  BlockInputs = Terms.inputsOf(Launch.Block);
  GridInputs = Terms.inputsOf(Launch.Grid);
  ShapeInputs = Terms.inputsOf(Shape);
}

bool ScenarioMaker::isSize(Term Input) const {
  Type Ty = Terms[Input].Ty;
  return Ty >= Type::I16 && Ty < Type::Ptr;
}

int64_t ScenarioMaker::preferredSize(Purpose Aim, Term Input,
                                     unsigned Rank) const {
  bool InBlock = llvm::binary_search(BlockInputs, Input);
  bool InGrid = llvm::binary_search(GridInputs, Input);
  // More blocks than the shape has of anything make the grid's loops go round.
  bool OnlyInGrid = InGrid && !llvm::binary_search(ShapeInputs, Input);
  if (InBlock && FreeAxes > 1 && Aim != Purpose::OneThread) {
    if (Aim == Purpose::WideBlock)
      return 32;
    if (Aim == Purpose::Rising || Aim == Purpose::Falling)
      return Input == Launch.Block[0] ? 64 : (Aim == Purpose::Rising ? 2 : 4);
    if (Aim == Purpose::VeryLarge)
      return Input == Launch.Block[0] ? 32 : 4;
    return Aim == Purpose::Typical || Aim >= Purpose::NarrowBlock ? 8 : 16;
  }
  switch (Aim) {
  case Purpose::Large:
  case Purpose::Open:
    if (InBlock)
      return 256;
    return OnlyInGrid && GridInputs.size() <= 2 ? 4096 : 1024;
  case Purpose::PartialBlock:
    if (InGrid && !InBlock)
      return 1000;
    [[fallthrough]];
  case Purpose::Typical:
    return OnlyInGrid && GridInputs.size() <= 2 ? 512 : 128;
  case Purpose::Small:
    if (InBlock)
      return 64;
    return OnlyInGrid && GridInputs.size() == 1 ? 512 : 4;
  case Purpose::Odd:
    return InBlock ? 128 : 131;
  case Purpose::WideBlock:
    return InBlock ? 512 : 32;
  case Purpose::NarrowBlock:
    return InBlock ? 64 : 4096;
  case Purpose::VeryLarge:
    return InBlock ? 256 : MaxMeaningfulBound;
  case Purpose::Rising:
    return 16 << std::min(Rank, 7U);
  case Purpose::Falling:
    return 2048 >> std::min(Rank, 7U);
  case Purpose::Ones:
    return InBlock ? 64 : 1;
  case Purpose::OneThread:
  case Purpose::Boundary:
    return 1;
  case Purpose::Zeros:
    return InBlock ? 32 : InGrid;
  default:
    return 64;
  }
}

void ScenarioMaker::prefer(Purpose Aim) {
  InputValues Start;
  unsigned Rank = 0;
  for (Term Input : Inputs) {
    Type Ty = Terms[Input].Ty;
    if (isSize(Input))
      Start[Input] = preferredSize(Aim, Input, Rank++);
    else if (ir::isFloat(Ty))
      Start[Input] = ir::fromDouble(Ty, 1);
    else
      Start[Input] = Terms.inputOf(Input).IsPresence || Aim != Purpose::Typical;
  }
  Values.reset(std::move(Start));
}

bool ScenarioMaker::solve(llvm::ArrayRef<Term> Choices, bool MayAskSolver) {
  std::vector<Term> Conditions = Guards;
  llvm::append_range(Conditions, Choices);
  llvm::append_range(Conditions, Validity);
  // A size that no GPU has tells nothing, unless there is no other.
  if (Launch.Bytes && !Terms.valueOf(Launch.Bytes)) {
    InputValues Start = Values.inputs();
    Conditions.push_back(
        Terms.binary(Op::Le, Launch.Bytes,
                     Terms.constant(Type::U64, roomiestArch().blockBytes())));
    if (Search.solve(Conditions, false) == Satisfiable::Yes)
      return true;
    Conditions.pop_back();
    Values.reset(std::move(Start));
  }
  return Search.solve(Conditions, MayAskSolver) == Satisfiable::Yes;
}

bool ScenarioMaker::reach(const Variant &Way, Purpose Aim) {
  prefer(Aim);
  if (solve(Way.Choices, false))
    return true;
  // The search may do better from the values known to get here, keeping those
  // that a condition mentions.
  prefer(Aim);
  for (llvm::ArrayRef<Term> Conditions :
       {llvm::ArrayRef(Guards), llvm::ArrayRef(Way.Choices)})
    for (Term Condition : Conditions)
      for (Term Input : Search.inputsOf(Condition))
        if (auto It = Way.Seed.find(Input); It != Way.Seed.end())
          Values.set(Input, It->second);
  if (solve(Way.Choices, false))
    return true;
  Values.reset(Way.Seed);
  return Aim == Purpose::Large;
}

ScenarioMaker::Flow ScenarioMaker::flowOf(llvm::ArrayRef<Term> Roots) {
  Flow Found;
  llvm::SmallDenseSet<uint32_t, 32> Seen;
  llvm::SmallVector<Term, 32> Work(llvm::reverse(Roots));
  while (!Work.empty()) {
    Term T = Work.pop_back_val();
    if (!T || !Seen.insert(T.Id).second)
      continue;
    const TermNode N = Terms[T];
    if (Term Chosen = Values.chosen(T)) {
      Term Test = N.Kind == Op::If ? N.A : Terms.binary(Op::Lt, N.A, N.B);
      // Only a clamp to a constant is a case that the author had in mind.
      if (N.Kind == Op::If || Terms.valueOf(N.A) || Terms.valueOf(N.B)) {
        // The tie belongs to the constant's side, as in Valuation::chosen.
        if (N.Kind != Op::If &&
            Terms.valueOf(N.A).has_value() == (N.Kind == Op::Min))
          Test = Terms.binary(Op::Le, N.A, N.B);
        Found.Choices.push_back(Values[Test] ? Test : Terms.negate(Test));
        Work.push_back(Chosen);
        continue;
      }
    }
    Found.Signature = (Found.Signature + T.Id) * 0x9e3779b97f4a7c15;
    if (N.Kind == Op::Input)
      Found.Inputs.insert(T);
    Work.append({N.B, N.A});
  }
  return Found;
}

bool ScenarioMaker::isDeadCode() {
  Values.reset({});
  for (Term Input : Terms.inputsOf(OtherGuards))
    Values.set(Input, 1);
  return Search.solve(OtherGuards, true) == Satisfiable::No;
}

std::vector<Variant> ScenarioMaker::variants(bool WantsAll) {
  prefer(Purpose::Large);
  if (!solve({}, false)) {
    prefer(Purpose::OneThread);
    if (!solve({}, true))
      return {};
  }

  std::vector<Variant> Found;
  std::set<uint64_t> Signatures;
  std::vector<size_t> FirstUnflipped;
  auto Add = [&](size_t Fixed) {
    Flow Made = flowOf(Varied);
    if (!Signatures.insert(Made.Signature).second)
      return;
    Assumptions Assumed;
    if (Terms.dependsOnLostValue(Made.Choices))
      Assumed.add(Assumption::LostChoice, Launch.Where.place());
    Found.push_back(
        {std::move(Made.Choices), std::move(Assumed), Values.inputs()});
    FirstUnflipped.push_back(Fixed);
  };
  Add(0);
  size_t Flipped = 0;
  for (size_t V = 0; WantsAll && V < Found.size(); ++V) {
    for (size_t I = FirstUnflipped[V]; I < Found[V].Choices.size(); ++I) {
      if (Found.size() >= MaxVariants || ++Flipped > MaxChoicesFlipped ||
          Search.work() > MaxVariantWork)
        return Found;
      std::vector<Term> Choices(Found[V].Choices.begin(),
                                Found[V].Choices.begin() + I + 1);
      Choices.back() = Terms.negate(Choices.back());
      Values.reset(Found[V].Seed);
      if (solve(Choices, false))
        Add(I + 1);
    }
  }
  return Found;
}

std::optional<Scenario> ScenarioMaker::make(const Variant &Way, Purpose Aim) {
  if (!reach(Way, Aim))
    return std::nullopt;
  return snapshot(Way, Aim);
}

bool ScenarioMaker::holds(llvm::ArrayRef<Term> Conditions) {
  return llvm::all_of(Conditions, [&](Term T) {
    return Terms[T].Ty == Type::Bool ? Values[T] != 0 : !Values.excess(T);
  });
}

} // namespace smemlint
