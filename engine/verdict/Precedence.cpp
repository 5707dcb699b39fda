#include "engine/verdict/Precedence.h"
#include "engine/verdict/FaultSites.h"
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
  recordSites(Faults, Run);
}

} // namespace smemlint
