// Turns the present values of a launch's inputs into a scenario.

#ifndef SMEMLINT_ENGINE_SEARCH_SCENARIOSNAPSHOT_H
#define SMEMLINT_ENGINE_SEARCH_SCENARIOSNAPSHOT_H

#include "engine/search/InputSpace.h"
#include "engine/search/Variant.h"

namespace smemlint {

Scenario scenarioAt(const Program &Linked, InputSpace &Space,
                    const Variant &Way, Purpose Aim);

} // namespace smemlint

#endif
