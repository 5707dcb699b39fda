#include "engine/verdict/Coverage.h"

namespace smemlint {

void ReachedLines::add(const Site &At) {
  Place Where = At.Where.place();
  Lines[{Where.Unit, Where.Loc}] |= At.Repeated;
}

void ReachedLines::merge(const ReachedLines &Other) {
  for (auto [Where, Repeated] : Other.Lines)
    Lines[Where] |= Repeated;
}

bool ReachedLines::has(Place Where, LoopSet Repeated) const {
  auto It = Lines.find({Where.Unit, Where.Loc});
  return It != Lines.end() && !(Repeated & ~It->second);
}

bool ReachedLines::has(const SourceSpan &Where) const {
  return llvm::any_of(llvm::make_first_range(Lines), [&](auto Line) {
    return Line.second &&
           Line.first->Locations[Line.second].Line == Where.Line &&
           Place{Line.first, Line.second}.span() == Where;
  });
}

void CoverageRecord::addBlock(const BlockRun &Run,
                              const Assumptions &OfScenario,
                              bool IsOnlyScenario) {
  // What else a run assumed does not matter if the launch cannot happen.
  if (Run.isRuledOut()) {
    for (const Assumption &One : Run.Assumed)
      if (One.gap() == Gap::IfNeverRun)
        add(One);
    return;
  }
  noteRun(Run.Activity || IsOnlyScenario);
  for (const Site &At : Run.Sites)
    Lines.add(At);
  add(Run.Assumed);
  add(OfScenario, Run.Dynamic.First.has_value());
}

void CoverageRecord::noteRun(bool ReachedAll) {
  WasRun = true;
  WasReached |= ReachedAll;
}

void CoverageRecord::add(const Assumption &One, bool UsesDynamic) {
  if (One.gap() != Gap::Never && (One.gap() != Gap::IfDynamic || UsesDynamic))
    Kept.add(One);
}

void CoverageRecord::add(const Assumptions &Some, bool UsesDynamic) {
  for (const Assumption &One : Some)
    add(One, UsesDynamic);
}

void CoverageRecord::merge(const CoverageRecord &Other) {
  Kept.append(Other.Kept);
  Lines.merge(Other.Lines);
  WideLaunches.insert(Other.WideLaunches.begin(), Other.WideLaunches.end());
  WasRun |= Other.WasRun;
  WasReached |= Other.WasReached;
}

bool CoverageRecord::isMadeGood(const Assumption &One) const {
  if (One.What == Assumption::OneThread)
    return WideLaunches.contains(One.Where.span());
  if (One.gap() == Gap::IfNeverReached)
    return Lines.has(One.Where.span());
  return One.gap() == Gap::IfNeverRun && WasRun;
}

Assumptions CoverageRecord::gaps(Place Kernel) const {
  Assumptions Gaps;
  for (const Assumption &One : Kept)
    if (!isMadeGood(One))
      Gaps.add(One);
  if (Gaps.empty() && !WasReached)
    Gaps.add(Assumption::NotReached, Kernel);
  return Gaps;
}

Coverage CoverageRecord::extent() const {
  if (!WasRun)
    return Coverage::None;
  return gaps({}).empty() ? Coverage::Full : Coverage::Partial;
}

std::vector<Note> CoverageRecord::reasons(Place Kernel) const {
  // Each unit that includes a header has its own places for that text.
  std::set<std::pair<SourceSpan, std::string>> Seen;
  std::vector<Note> Reasons;
  for (const Assumption &One : gaps(Kernel)) {
    Note Reason = {Role::Detail, (One.Where ? One.Where : Kernel).span(),
                   One.text()};
    if (Seen.emplace(Reason.Where, Reason.Message).second)
      Reasons.push_back(std::move(Reason));
  }
  return Reasons;
}

} // namespace smemlint
