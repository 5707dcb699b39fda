// For tests: what a parse produced, as strings.

#ifndef SMEMLINT_TESTS_SUPPORT_OUTLINE_H
#define SMEMLINT_TESTS_SUPPORT_OUTLINE_H

#include "engine/clang/parse/Parse.h"

namespace smemlint {

struct Outline {
  /// "LINE: MESSAGE", or one "failed: MESSAGE".
  std::vector<std::string> Problems;
  /// For each error, the lines of its places.
  std::vector<std::vector<unsigned>> ErrorLines;
  std::vector<std::string> Dependencies;
  /// The mangled names of the functions that the project declares, and of their
  /// instantiations.
  std::vector<std::string> Functions;
  /// The kernel of each launch, outside templates.
  std::vector<std::string> Launches;
  /// The callee of each other call; "NAME;" if it has no body.
  std::vector<std::string> Calls;
  std::vector<std::string> SharedVariables;
  /// The rest is of the device pass.
  bool HasHostPass = false;

  bool operator==(const Outline &) const = default;
};

Outline outline(const ParseRequest &Request);

} // namespace smemlint

#endif
