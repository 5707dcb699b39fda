// What the user says about the program's inputs, with --assume.

#ifndef SMEMLINT_ENGINE_HOST_INPUTFACT_H
#define SMEMLINT_ENGINE_HOST_INPUTFACT_H

#include "engine/ir/Operations.h"
#include <string>

namespace smemlint {

/// A fact about the inputs called \p Name: `n <= 256`, or `n % 32 == 0`.
struct InputFact {
  std::string Name;
  /// If not 0, the comparison is of `Name % Modulus`.
  int64_t Modulus = 0;
  /// Eq, Ne, Lt, Le, Gt or Ge.
  ir::Op Relation = ir::Op::Eq;
  int64_t Value = 0;
};

} // namespace smemlint

#endif
