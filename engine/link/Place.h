// A place in the source, as the engine holds it.

#ifndef SMEMLINT_ENGINE_LINK_PLACE_H
#define SMEMLINT_ENGINE_LINK_PLACE_H

#include "engine/finding/Finding.h"

namespace smemlint {

/// A range of source text, cheap to copy.
struct Place {
  const ir::Unit *Unit = nullptr;
  ir::LocId Loc = 0;

  explicit operator bool() const { return Loc != 0; }
  bool inLibrary() const { return Loc && Unit->Locations[Loc].InLibrary; }
  /// The place in a macro's body, if the code came from one.
  Place inMacro() const {
    return Loc ? Place{Unit, Unit->Locations[Loc].InMacro} : Place();
  }
  SourceSpan span() const {
    if (!Loc)
      return {};
    const ir::Location &L = Unit->Locations[Loc];
    return {Unit->Strings[L.File], L.Line, L.Column, L.EndLine, L.EndColumn};
  }
  bool operator==(const Place &) const = default;
};

} // namespace smemlint

#endif
