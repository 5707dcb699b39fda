#include "engine/verdict/Precedence.h"
#include "llvm/ADT/StringMap.h"
#include <map>
#include <set>

namespace smemlint {

/// By where they are named, which is the same on each trip of a loop.
static std::set<ir::LocId> piecesOf(const Fault &Found, const BlockRun &Run) {
  std::set<ir::LocId> Pieces;
  for (const Touch &Access : llvm::ArrayRef(Found.Accesses).take_front(2))
    Pieces.insert(Run.Pieces[Access.Through].Where.Loc);
  return Pieces;
}

static bool explains(const Fault &Root, const Fault &Effect,
                     YieldsTo::Scope Where, const BlockRun &Run) {
  if (Where == YieldsTo::InBlock)
    return Root.isSure();
  if (Root.Accesses.empty() || Effect.Accesses.empty())
    return false;
  const Touch &Access = Effect.Accesses.front();
  switch (Where) {
  case YieldsTo::OnVariable:
    return Root.isSure() && Run.Pieces[Root.Accesses[0].Through].Variable ==
                                Run.Pieces[Access.Through].Variable;
  case YieldsTo::AtAccess:
    return llvm::any_of(Root.Accesses,
                        [&](const Touch &One) { return One.At == Access.At; });
  case YieldsTo::BetweenPieces:
    return piecesOf(Root, Run) == piecesOf(Effect, Run);
  case YieldsTo::InBlock:
  case YieldsTo::AtPlace:
  case YieldsTo::AtPlaceIfDefinite:
    return false;
  }
  llvm_unreachable("every scope is handled");
}

void applyPrecedence(std::vector<Fault> &Faults, const BlockRun &Run) {
  for (Fault &Effect : Faults)
    for (YieldsTo Rule : Effect.By->Precedence)
      Effect.IsDuplicate =
          Effect.IsDuplicate || llvm::any_of(Faults, [&](const Fault &Root) {
            return Root.By != Effect.By && Root.kind() == Rule.Kind &&
                   explains(Root, Effect, Rule.Where, Run);
          });
  // Of the faults that a check gave one identity, the first that is left speaks
  // for all.
  std::set<std::pair<const Check *, uint64_t>> Reported;
  for (Fault &One : Faults)
    One.IsDuplicate =
        One.IsDuplicate || !Reported.emplace(One.By, One.Key).second;
}

static SourceSpan noteAt(const Finding &F, Role Why) {
  auto It = llvm::find_if(F.Notes, [&](const Note &N) { return N.Why == Why; });
  return It == F.Notes.end() ? SourceSpan() : It->Where;
}

static bool isAboutPlace(YieldsTo Rule) {
  return Rule.Where == YieldsTo::AtPlace ||
         Rule.Where == YieldsTo::AtPlaceIfDefinite;
}

static bool yieldsAtPlace(const Check &One, const Check &Other) {
  return llvm::any_of(One.Precedence, [&](YieldsTo Rule) {
    return isAboutPlace(Rule) && Rule.Kind == Other.Kind;
  });
}

/// A launch in a wrapper is at fault once for each kernel that it is given, and
/// a helper's accesses race once for each kernel that misuses them.
static bool isPerKernel(const Finding &F) {
  return F.Where == F.Evidence.Launch ||
         (F.Kind == FaultKind::Ordering &&
          noteAt(F, Role::Call) != SourceSpan());
}

std::vector<Finding> distinctFindings(std::vector<Finding> All,
                                      CheckList Checks) {
  llvm::StringMap<size_t> Positions;
  for (auto [I, One] : llvm::enumerate(Checks))
    Positions[One->Name] = I;
  auto CheckOf = [&](const Finding &F) {
    return Checks[Positions.at(F.CheckName)];
  };
  // Definite ones first, and among equals those that yield to nothing.
  auto Rank = [&](const Finding &F) {
    return std::pair(F.IsPossible,
                     llvm::any_of(CheckOf(F)->Precedence, [&](YieldsTo Rule) {
                       return F.IsPossible ? Rule.Where == YieldsTo::AtPlace
                                           : isAboutPlace(Rule);
                     }));
  };
  llvm::stable_sort(All, [&](const Finding &A, const Finding &B) {
    return Rank(A) < Rank(B);
  });

  std::map<std::pair<SourceSpan, SourceSpan>, std::vector<const Check *>> At;
  std::set<std::pair<SourceSpan, SourceSpan>> RacingPairs;
  std::vector<Finding> Kept;
  for (Finding &F : All) {
    const Check *By = CheckOf(F);
    std::vector<const Check *> &Earlier = At[{
        F.Where, isPerKernel(F) ? F.Evidence.KernelDefinition : SourceSpan()}];
    if (llvm::any_of(Earlier, [&](const Check *Other) {
          return Other == By || yieldsAtPlace(*By, *Other) ||
                 yieldsAtPlace(*Other, *By);
        }))
      continue;
    Earlier.push_back(By);
    // Two lines race once, whichever of them a scenario ran first.
    SourceSpan Other = noteAt(F, Role::OtherAccess);
    if (F.Kind == FaultKind::Ordering && Other != F.Where &&
        !RacingPairs.insert(std::minmax(F.Where, Other)).second &&
        !isPerKernel(F))
      continue;
    Kept.push_back(std::move(F));
  }
  llvm::stable_sort(Kept, [&](const Finding &A, const Finding &B) {
    return std::tie(A.Where, Positions.at(A.CheckName)) <
           std::tie(B.Where, Positions.at(B.CheckName));
  });
  return Kept;
}

} // namespace smemlint
