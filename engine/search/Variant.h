// The cases of a launch that the host code tells apart.

#ifndef SMEMLINT_ENGINE_SEARCH_VARIANT_H
#define SMEMLINT_ENGINE_SEARCH_VARIANT_H

#include "engine/host/Exploration.h"
#include "engine/search/Valuation.h"

namespace smemlint {

/// One way through the host's choices that shape a launch: a `case`, an option
/// or its default, a clamp. The code provides for each, so each must work.
struct Variant {
  std::vector<Term> Choices;
  /// A choice that rests on a lost value may make it a combination that the
  /// program never makes.
  Assumptions Assumed;
  /// Inputs that lead to it.
  InputValues Seed;
};

/// Whether all that the guards of \p Way admit can really happen.
inline bool hasKnownGuards(const HostLaunch &Launch, const Variant &Way) {
  return !Launch.Assumed.affects(Aspect::Guards) &&
         !Way.Assumed.affects(Aspect::Guards);
}

} // namespace smemlint

#endif
