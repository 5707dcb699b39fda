// Reads a scenario off the search's present values.

#ifndef SMEMLINT_ENGINE_SEARCH_SCENARIOSNAPSHOT_H
#define SMEMLINT_ENGINE_SEARCH_SCENARIOSNAPSHOT_H

#include "engine/search/InputSpace.h"

namespace smemlint {

/// What the kernel gets for an argument that the host computed in code that
/// was not followed.
enum class LostArguments : uint8_t { Guessed, Unknown };

Scenario scenarioAt(const Program &Linked, InputSpace &Space,
                    LostArguments Lost = LostArguments::Guessed);

} // namespace smemlint

#endif
