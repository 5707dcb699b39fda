// cuda-smem-out-of-bounds, for static variables and for negative offsets.

#include "checks/Rules.h"

namespace smemlint {

using llvm::formatv;

static std::string capacityOf(const LinkedGlobal &Variable) {
  const ir::Global &G = *Variable.IR;
  llvm::StringRef Type = Variable.Unit->IR->Strings[G.ElementType];
  if (G.Extents.empty() || G.ElementBytes <= 1)
    return countOf(G.SizeBytes, "byte");
  return countOf(G.SizeBytes / G.ElementBytes,
                 formatv("'{0}' element", Type).str());
}

void checkOutOfBounds(const Evidence &Seen, Candidates &Found) {
  std::set<std::pair<const LinkedGlobal *, bool>> Reported;
  for (const auto &[Access, IsSure] : sureFirst(Seen.Run->OutOfBounds)) {
    const LinkedGlobal &Variable = *Seen.piece(Access).Variable;
    bool IsBefore = Access.OffsetBytes < 0;
    if (Seen.piece(Access).isDynamic() && !IsBefore)
      continue;
    std::string Fault =
        IsBefore
            ? formatv("is before the start of '{0}'", Variable.name()).str()
            : formatv("is past the end of '{0}', which holds {1}",
                      Variable.name(), capacityOf(Variable))
                  .str();
    Finding F = Seen.start(Check::OutOfBounds, Access,
                           formatv("{0} of {1} {2}", nounOf(Access.Kind),
                                   Seen.element(Access), Fault));
    Seen.noteAccess(F, Access);
    addNote(F, Role::Declaration, Variable.place(),
            formatv("'{0}' is declared here", Variable.name()));
    Seen.noteLaunch(F);
    // One array that is too small is one fault, however many lines overrun it.
    bool IsEcho = !Reported.emplace(&Variable, IsBefore).second;
    uint64_t Site = Seen.site(Access).Key;
    // A library's storage is sized for one block, which a guess may not be.
    bool MayBeTheBlock = Seen.Launch.Where.Steps.empty() &&
                         Seen.site(Access).Where.libraryCallee();
    Found.push_back({std::move(F),
                     keyOf(Check::OutOfBounds, Site),
                     IsSure && !MayBeTheBlock,
                     IsEcho,
                     {{Site, 1, 1}}});
  }
}

} // namespace smemlint
