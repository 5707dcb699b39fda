// Which variables still have their initial values when an entry is called.

#ifndef SMEMLINT_ENGINE_HOST_ENTRYSTATE_H
#define SMEMLINT_ENGINE_HOST_ENTRYSTATE_H

#include "engine/link/Program.h"

namespace smemlint {

/// Before main, nothing has run but initialisers. Before any other entry, the
/// library's users may have called the others, so what those set is lost.
///
/// State that an entry sets up for itself is taken as on the first call, which
/// has to work too: a function's static, a once-flag, a cache.
class EntryState {
public:
  explicit EntryState(const LinkedFunction &Entry) : Entry(Entry) {}

  bool isInitial(const LinkedGlobal &G);

private:
  bool isOwnWriter(const LinkedFunction &Writer);
  bool isCalledByEntry(const LinkedFunction &Fn) const;

  const LinkedFunction &Entry;
  llvm::DenseMap<const LinkedFunction *, bool> OwnWriters;
};

} // namespace smemlint

#endif
