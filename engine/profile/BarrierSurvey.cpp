#include "engine/profile/BarrierSurvey.h"
#include "engine/profile/PairFinder.h"
#include "llvm/ADT/SetVector.h"

namespace smemlint {

/// Those in the user's own code, in \p Kernel and all that it calls.
static std::vector<Place> barriersIn(const LinkedFunction &Kernel) {
  std::vector<Place> Barriers;
  llvm::SetVector<const LinkedFunction *> Reached;
  Reached.insert(&Kernel);
  for (size_t I = 0; I < Reached.size(); ++I) {
    const LinkedFunction &Fn = *Reached[I];
    for (const LinkedFunction *Callee : Fn.Callees)
      if (Callee->ReachesBlockSync)
        Reached.insert(Callee);
    for (const ir::Node &N : Fn.IR->Nodes)
      if (N.Kind == ir::Op::Barrier && Fn.place(N) && !Fn.place(N).inLibrary())
        Barriers.push_back(Fn.place(N));
  }
  return Barriers;
}

void BarrierSurvey::listen(Listeners &To) { To.add<PairFinder>(); }

void BarrierSurvey::add(const LinkedFunction &Kernel, const BlockRun &Run) {
  SourceSpan Definition = Kernel.place().span();
  std::string Name = Kernel.text(Kernel.IR->BaseName).str();
  for (Place Where : barriersIn(Kernel))
    add({Definition, Name, Where.span()});
  if (Run.isRuledOut())
    return;
  for (const auto &[At, Example] : Run.Heard.get<PairFinder>().examples())
    add({Definition, Name, Run.Sites[At].Where.place().span(),
         /*WasReached=*/true, Example});
}

void BarrierSurvey::add(const BarrierUse &Use) {
  BarrierUse &Known =
      Uses.try_emplace({Use.KernelDefinition, Use.Kernel, Use.Where}, Use)
          .first->second;
  Known.WasReached |= Use.WasReached;
  if (Use.Example && Use.Example->isBetterThan(Known.Example))
    Known.Example = Use.Example;
}

void BarrierSurvey::merge(const BarrierSurvey &Other) {
  for (const BarrierUse &Use : llvm::make_second_range(Other.Uses))
    add(Use);
}

std::vector<BarrierUse> BarrierSurvey::uses() const {
  auto All = llvm::make_second_range(Uses);
  return {All.begin(), All.end()};
}

} // namespace smemlint
