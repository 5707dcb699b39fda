#include "engine/verdict/Merging.h"
#include "engine/finding/Occurrences.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include <deque>
#include <map>
#include <set>

namespace smemlint {
namespace {

bool isAboutPlace(YieldsTo Rule) {
  return Rule.Where == YieldsTo::AtPlace ||
         Rule.Where == YieldsTo::AtPlaceIfDefinite;
}

bool yieldsAtPlace(const Check &One, const Check &Other) {
  return llvm::any_of(One.Precedence, [&](YieldsTo Rule) {
    return isAboutPlace(Rule) && Rule.Kind == Other.Kind;
  });
}

/// Two lines race once, whichever of them a scenario ran first.
using SiteKey = std::tuple<SourceSpan, SourceSpan, SourceSpan>;

SiteKey keyOf(const FaultSite &Site, const Finding &Of) {
  return {std::min(Site.Where, Site.Other), std::max(Site.Where, Site.Other),
          Of.FaultyFunction};
}

SiteKey ownSiteOf(const Finding &Found) {
  return keyOf(sitesOf(Found).front(), Found);
}

/// The findings that become one. The first speaks for the rest.
class Group {
public:
  explicit Group(Finding First) { add(std::move(First)); }

  const Finding &first() const { return Members.front(); }
  llvm::ArrayRef<Finding> members() const { return Members; }
  Finding finish() && { return joinOccurrences(std::move(Members)); }

  void add(Finding Found) {
    // What is only possible adds nothing to a definite finding.
    if (!Members.empty() && Found.IsPossible && !first().IsPossible)
      return;
    const Witness &Shown = Found.Evidence;
    Runs.emplace(Shown.Kernel, Shown.Launch, Shown.Block);
    for (Finding &One : splitOccurrences(std::move(Found)))
      addOccurrence(std::move(One));
  }

  void absorb(Group Other) {
    Runs.merge(Other.Runs);
    add(std::move(Other).finish());
  }

  /// If one launch shows both, they are two faults.
  bool sharesRunWith(const Group &Other) const {
    return llvm::any_of(Other.Runs,
                        [&](const auto &Run) { return Runs.contains(Run); });
  }

private:
  void addOccurrence(Finding New) {
    auto Same = llvm::find_if(Members, [&](const Finding &Known) {
      return Known.Where == New.Where && Known.CheckName == New.CheckName &&
             Known.Evidence.Object == New.Evidence.Object &&
             isSameUse(Known, New);
    });
    if (Same == Members.end())
      return Members.push_back(std::move(New));
    for (FaultSite &Site : New.Sites)
      if (!llvm::is_contained(Same->Sites, Site))
        Same->Sites.push_back(std::move(Site));
  }

  std::vector<Finding> Members;
  /// The instantiation, launch and block of each witness.
  std::set<std::tuple<std::string, SourceSpan, Dim3>> Runs;
};

class Merger {
public:
  Merger(std::vector<Finding> All, CheckList Checks) : Checks(Checks) {
    for (auto [I, One] : llvm::enumerate(Checks))
      Positions[One->Name] = I;
    llvm::stable_sort(All, [&](const Finding &A, const Finding &B) {
      return rank(A) < rank(B);
    });
    for (Finding &Found : All)
      add(std::move(Found));
    llvm::stable_sort(Sorted, [&](const Group *A, const Group *B) {
      return order(A->first()) < order(B->first());
    });
  }

  /// Each instantiation of this starts to race at another step, and the finding
  /// for the widest speaks for all the steps:
  ///   if (Width >= 32) v[t] += v[t + 16];
  ///   if (Width >= 16) v[t] += v[t + 8];
  void joinAcrossPlaces() {
    std::map<SiteKey, std::vector<Group *>> SpeakFor;
    for (Group *One : Sorted)
      for (const Finding &Member : One->members())
        for (const FaultSite &Site : Member.Sites)
          SpeakFor[keyOf(Site, Member)].push_back(One);

    std::map<Group *, Group *> AbsorbedBy;
    for (Group *One : llvm::reverse(Sorted)) {
      for (Group *Wider : SpeakFor[ownSiteOf(One->first())]) {
        while (AbsorbedBy.contains(Wider))
          Wider = AbsorbedBy[Wider];
        if (Wider == One || !mayAbsorb(*Wider, *One))
          continue;
        Wider->absorb(std::move(*One));
        AbsorbedBy[One] = Wider;
        break;
      }
    }
    llvm::erase_if(Sorted,
                   [&](Group *One) { return AbsorbedBy.contains(One); });
  }

  std::vector<Finding> finish() && {
    std::vector<Finding> Kept;
    Kept.reserve(Sorted.size());
    for (Group *One : Sorted)
      Kept.push_back(std::move(*One).finish());
    return Kept;
  }

private:
  const Check &checkOf(const Finding &Found) const {
    return *Checks[Positions.at(Found.CheckName)];
  }

  /// Definite ones first, and among equals those that yield to nothing.
  std::pair<bool, bool> rank(const Finding &Found) const {
    return {Found.IsPossible,
            llvm::any_of(checkOf(Found).Precedence, [&](YieldsTo Rule) {
              return Found.IsPossible ? Rule.Where == YieldsTo::AtPlace
                                      : isAboutPlace(Rule);
            })};
  }

  std::pair<const SourceSpan &, size_t> order(const Finding &Found) const {
    return {Found.Where, Positions.at(Found.CheckName)};
  }

  static bool mayAbsorb(const Group &Wider, const Group &One) {
    return Wider.first().CheckName == One.first().CheckName &&
           (One.first().IsPossible || !Wider.first().IsPossible) &&
           !Wider.sharesRunWith(One);
  }

  /// For two findings at one place.
  bool isSameFault(const Finding &A, const Finding &B) const {
    if (A.Kind == B.Kind && A.FaultyFunction != B.FaultyFunction)
      return false;
    const Check &First = checkOf(A), &Second = checkOf(B);
    return &First == &Second || yieldsAtPlace(First, Second) ||
           yieldsAtPlace(Second, First);
  }

  Group *groupOf(const Finding &Found) {
    for (Group *Known : AtPlace[Found.Where])
      if (isSameFault(Known->first(), Found))
        return Known;
    if (Found.Kind != FaultKind::Ordering)
      return nullptr;
    auto Reverse = OfRace.find(ownSiteOf(Found));
    if (Reverse == OfRace.end())
      return nullptr;
    AtPlace[Found.Where].push_back(Reverse->second);
    return Reverse->second;
  }

  void add(Finding Found) {
    if (Group *Known = groupOf(Found))
      return Known->add(std::move(Found));
    Group &New = Groups.emplace_back(std::move(Found));
    Sorted.push_back(&New);
    AtPlace[New.first().Where].push_back(&New);
    if (New.first().Kind == FaultKind::Ordering)
      OfRace.emplace(ownSiteOf(New.first()), &New);
  }

  CheckList Checks;
  llvm::StringMap<size_t> Positions;
  std::deque<Group> Groups;
  std::vector<Group *> Sorted;
  std::map<SourceSpan, std::vector<Group *>> AtPlace;
  std::map<SiteKey, Group *> OfRace;
};

} // namespace

std::vector<Finding> joinByPlace(std::vector<Finding> All, CheckList Checks) {
  return Merger(std::move(All), Checks).finish();
}

std::vector<Finding> distinctFindings(std::vector<Finding> All,
                                      CheckList Checks) {
  Merger Merged(std::move(All), Checks);
  Merged.joinAcrossPlaces();
  return std::move(Merged).finish();
}

} // namespace smemlint
