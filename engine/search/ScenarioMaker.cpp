#include "engine/search/ScenarioMaker.h"
#include "engine/ir/Fold.h"
#include "engine/search/EdgeSearch.h"
#include "engine/search/ScenarioSnapshot.h"
#include "llvm/ADT/STLExtras.h"

namespace smemlint {

using ir::Type;

constexpr size_t MaxVariants = 12, MaxChoicesFlipped = 32;
constexpr uint64_t MaxVariantWork = 20'000'000;

int64_t ScenarioMaker::preferredSize(Purpose Aim, Term Input,
                                     unsigned Rank) const {
  bool InBlock = llvm::binary_search(Parts.BlockInputs, Input);
  bool InGrid = llvm::binary_search(Parts.GridInputs, Input);
  // More blocks than the shape has of anything make the grid's loops go round.
  bool OnlyInGrid = InGrid && !llvm::binary_search(Parts.ShapeInputs, Input);
  if (InBlock && Parts.FreeAxes > 1 && Aim != Purpose::OneThread) {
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
    return OnlyInGrid && Parts.GridInputs.size() <= 2 ? 4096 : 1024;
  case Purpose::PartialBlock:
    if (InGrid && !InBlock)
      return 1000;
    [[fallthrough]];
  case Purpose::Typical:
    return OnlyInGrid && Parts.GridInputs.size() <= 2 ? 512 : 128;
  case Purpose::Small:
    if (InBlock)
      return 64;
    return OnlyInGrid && Parts.GridInputs.size() == 1 ? 512 : 4;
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
  for (Term Input : Parts.Inputs) {
    Type Ty = Terms[Input].Ty;
    if (Space.isSize(Input))
      Start[Input] = preferredSize(Aim, Input, Rank++);
    else if (ir::isFloat(Ty))
      Start[Input] = ir::fromDouble(Ty, 1);
    else
      Start[Input] = Terms.inputOf(Input).IsPresence || Aim != Purpose::Typical;
  }
  Values.reset(std::move(Start));
}

bool ScenarioMaker::reach(const Variant &Way, Purpose Aim) {
  prefer(Aim);
  if (Space.solve(Way.Choices, false))
    return true;
  // The search may do better from the values known to get here, keeping those
  // that a condition mentions.
  prefer(Aim);
  for (llvm::ArrayRef<Term> Conditions :
       {llvm::ArrayRef(Parts.Guards), llvm::ArrayRef(Way.Choices)})
    for (Term Condition : Conditions)
      for (Term Input : Search.inputsOf(Condition))
        if (auto It = Way.Seed.find(Input); It != Way.Seed.end())
          Values.set(Input, It->second);
  if (Space.solve(Way.Choices, false))
    return true;
  Values.reset(Way.Seed);
  return Aim == Purpose::Large;
}

bool ScenarioMaker::isDeadCode() {
  Values.reset({});
  for (Term Input : Terms.inputsOf(Parts.OtherGuards))
    Values.set(Input, 1);
  return Search.solve(Parts.OtherGuards, true) == Satisfiable::No;
}

std::vector<Variant> ScenarioMaker::variants(bool WantsAll) {
  prefer(Purpose::Large);
  if (!Space.solve({}, false)) {
    prefer(Purpose::OneThread);
    if (!Space.solve({}, true))
      return {};
  }

  std::vector<Variant> Found;
  std::set<uint64_t> Signatures;
  std::vector<size_t> FirstUnflipped;
  auto Add = [&](size_t Fixed) {
    ChosenFlow Made = Space.flowOf(Parts.Varied);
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
      if (Space.solve(Choices, false))
        Add(I + 1);
    }
  }
  return Found;
}

std::optional<Scenario> ScenarioMaker::make(const Variant &Way, Purpose Aim) {
  if (!reach(Way, Aim))
    return std::nullopt;
  return scenarioAt(Linked, Space, Way, Aim);
}

static bool isRefuted(const TermPool &Terms, llvm::ArrayRef<Term> Conditions) {
  InputValues Unused;
  return solveWithZ3(Terms, Conditions, Unused) == Satisfiable::No;
}

bool ScenarioMaker::hasNoValidShape(const Variant &Way) {
  std::vector<Term> Conditions = Parts.Guards;
  llvm::append_range(Conditions, Way.Choices);
  llvm::append_range(Conditions, Parts.ValidShape);
  Values.reset(Way.Seed);
  return Search.solve(Conditions, false) != Satisfiable::Yes &&
         isRefuted(Terms, Conditions);
}

/// Whether \p Condition is made of the very \p Guards.
static bool isAmong(const TermPool &Terms, Term Condition,
                    llvm::ArrayRef<Term> Guards) {
  const TermNode &N = Terms[Condition];
  if (N.Kind == ir::Op::And)
    return isAmong(Terms, N.A, Guards) && isAmong(Terms, N.B, Guards);
  return llvm::is_contained(Guards, Condition);
}

bool ScenarioMaker::mayHaveSeveralThreads() {
  Term Several = Terms.boolean(false);
  for (Term Extent : Launch.Block) {
    // `case 1:` is plain to see, even in a formula that is too much for Z3.
    bool IsOne = false;
    for (Term T = Extent; T;
         T = Terms[T].Kind == ir::Op::Cast ? Terms[T].A : Term())
      IsOne |= isAmong(
          Terms, Terms.binary(ir::Op::Eq, T, Terms.constant(Terms[T].Ty, 1)),
          Parts.Guards);
    if (!IsOne)
      Several =
          Terms.either(Several, Terms.binary(ir::Op::Gt, Extent,
                                             Terms.constant(Type::U32, 1)));
  }
  if (std::optional<int64_t> Fixed = Terms.valueOf(Several))
    return *Fixed;
  std::vector<Term> Conditions = Parts.Guards;
  Conditions.push_back(Several);
  return !isRefuted(Terms, Conditions);
}

std::vector<Scenario> ScenarioMaker::boundaries(const Variant &Way) {
  std::vector<Scenario> Found;
  if (!Parts.Guards.empty() && reach(Way, Purpose::Boundary))
    EdgeSearch(Space, Way).forEachLargestAdmitted([&] {
      Found.push_back(scenarioAt(Linked, Space, Way, Purpose::Boundary));
    });
  return Found;
}

std::optional<Scenario> ScenarioMaker::exceeding(const Variant &Way,
                                                 uint64_t LimitBytes) {
  if (!Launch.Bytes || Terms.valueOf(Launch.Bytes) ||
      !reach(Way, Purpose::Typical))
    return std::nullopt;
  Term Raised = EdgeSearch(Space, Way).passLimit(LimitBytes);
  if (!Raised)
    return std::nullopt;
  Scenario Made = scenarioAt(Linked, Space, Way, Purpose::Huge);
  if (llvm::StringRef Name = Terms.inputOf(Raised).Name; !Name.empty())
    Made.Threshold =
        "'" + Name.str() + "' > " + std::to_string(Values[Raised] - 1);
  return Made;
}

} // namespace smemlint
