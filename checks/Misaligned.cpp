// cuda-smem-misaligned.

#include "checks/Rules.h"

namespace smemlint {

using llvm::formatv;

void checkMisaligned(const Evidence &Seen, Candidates &Found) {
  // A carve that is off puts the pieces after it off too.
  std::set<const LinkedGlobal *> Reported;
  for (const AlignmentEvent &Event : sureFirst(Seen.Run->Misaligned)) {
    const Touch &Access = Event.Access;
    const LinkedGlobal &Variable = *Seen.piece(Access).Variable;
    llvm::StringRef Type = Seen.site(Access).typeName();
    std::string What = Type.empty() ? countOf(Access.SizeBytes, "byte")
                                    : formatv("'{0}'", Type).str();
    std::string Fault = Event.BlamesDeclaration
                            ? formatv("but '{0}' is declared with only {1}",
                                      Variable.name(), Variable.IR->AlignBytes)
                                  .str()
                            : formatv("but is at byte {0} of '{1}'",
                                      Access.OffsetBytes, Variable.name())
                                  .str();
    Finding F =
        Seen.start(Check::Misaligned, Access,
                   formatv("{0} of {1} needs {2}-byte alignment, {3}",
                           nounOf(Access.Kind), What, Event.AlignBytes, Fault));
    F.Evidence.AlignBytes = Event.AlignBytes;
    Seen.noteAccess(F, Access);
    addNote(
        F, Role::Declaration, Variable.place(),
        Event.BlamesDeclaration
            ? formatv("declare it with __align__({0})", Event.AlignBytes).str()
            : formatv("'{0}' is declared here", Variable.name()).str());
    Seen.noteLaunch(F);
    Found.push_back({std::move(F),
                     keyOf(Check::Misaligned, Seen.site(Access).Key),
                     Event.IsSure,
                     !Reported.insert(&Variable).second,
                     {needOf(Seen.site(Access), 2 - Event.BlamesDeclaration)}});
  }
}

} // namespace smemlint
