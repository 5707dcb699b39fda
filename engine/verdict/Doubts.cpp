#include "engine/verdict/Doubts.h"

namespace smemlint {

void addDoubts(Fault &Found, const Assumptions &Assumed) {
  for (const Assumption &One : Assumed)
    if (One.affects(Found.RestsOn))
      Found.Doubts.add(One);
}

Note explainDoubt(const Fault &Found) {
  if (Found.isSure())
    return {Role::Detail, Found.Report.Where,
            "this needs an input that nothing in sight constrains"};
  const Assumption &First = *Found.Doubts.begin();
  return {Role::Detail, First.Where ? First.Where.span() : Found.Report.Where,
          First.text()};
}

} // namespace smemlint
