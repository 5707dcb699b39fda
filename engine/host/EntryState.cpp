#include "engine/host/EntryState.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace smemlint {

bool EntryState::isCalledByEntry(const LinkedFunction &Fn) const {
  llvm::SetVector<const LinkedFunction *> Above;
  Above.insert(&Fn);
  for (size_t I = 0; I < Above.size() && !Above.contains(&Entry); ++I)
    Above.insert_range(Above[I]->Callers);
  return Above.contains(&Entry);
}

/// Whether \p Writer writes only what the entry would, had it been called.
bool EntryState::isOwnWriter(const LinkedFunction &Writer) {
  const ir::Function &IR = *Writer.IR;
  if (IR.IsInitializer || &Writer == &Entry)
    return true;
  // void setTileRows(int rows) { tileRows = rows; }
  bool IsSetter =
      IR.IsExported && IR.Result == ir::Type::Void && !IR.Params.empty();
  if (IsSetter || IR.ReturnsWritable)
    return false;
  auto [It, IsNew] = OwnWriters.try_emplace(&Writer);
  if (IsNew)
    It->second = isCalledByEntry(Writer);
  return It->second;
}

bool EntryState::isInitial(const LinkedGlobal &G) {
  if (Entry.IR->IsMain || G.IR->IsConstant || G.IR->IsFunctionStatic)
    return true;
  return !G.IsPointedTo &&
         llvm::all_of(G.Writers, [&](const LinkedFunction *Writer) {
           return isOwnWriter(*Writer);
         });
}

} // namespace smemlint
