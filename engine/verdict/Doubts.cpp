#include "engine/verdict/Doubts.h"

namespace smemlint {

void addDoubts(Fault &Found, const Assumptions &Assumed) {
  for (const Assumption &One : Assumed)
    if (One.affects(Found.RestsOn | Aspect::Launch))
      Found.Doubts.add(One);
}

void makePossible(Finding &F, const Assumption &Doubt) {
  F.IsPossible = true;
  F.Level = Severity::Note;
  F.Notes.push_back(
      {Role::Detail, Doubt.Where ? Doubt.Where.span() : F.Where, Doubt.text()});
}

} // namespace smemlint
