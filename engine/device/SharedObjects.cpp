#include "engine/device/SharedObjects.h"
#include "llvm/Support/MathExtras.h"

namespace smemlint {

/// Where a block's own shared memory starts, after what the system reserves.
constexpr int64_t FirstSharedByte = 1024;
/// A pointer that is moved along in a loop stops making new pieces here.
constexpr unsigned MaxPieceDepth = 12;

SharedObjects::SharedObjects(RunningBlock &Block) : Block(Block) {
  const KernelCall &Call = Block.call();
  const SharedLayout &Layout = Call.Kernel->sharedLayout();
  for (auto [Variable, OffsetBytes] : Layout.Slots)
    addObject(Variable->Object).StartBytes += OffsetBytes;
  ShadowObject &Dynamic = addObject(DynamicSharedObject);
  Dynamic.IsDynamic = true;
  Dynamic.AlignBytes = Layout.DynamicAlignBytes;
  Dynamic.StartBytes += llvm::alignTo(Layout.StaticBytes, Dynamic.AlignBytes);
  if (Call.DynamicBytes)
    Dynamic.SizeBytes = std::min<uint64_t>(*Call.DynamicBytes, INT32_MAX);
}

ShadowObject &SharedObjects::addObject(ObjectId Object) {
  ShadowObject &Added = Objects.emplace_back();
  Added.Object = Object;
  Added.StartBytes = FirstSharedByte;
  ByObject[Object] = &Added;
  return Added;
}

LaneValue SharedObjects::addressOfVariable(const LinkedGlobal &Variable) {
  PieceId &Root = Roots[&Variable];
  if (!Root) {
    bool IsDynamic = Variable.IR->Where == ir::Space::DynamicShared;
    ShadowObject *In = find(IsDynamic ? DynamicSharedObject : Variable.Object);
    if (!In)
      In = &addObject(Variable.Object);
    Root = Block.addPiece({0, &Variable, Variable.name(), Variable.place(), 0,
                           true, In->StartBytes});
    PieceObjects.push_back(In);
    In->Root = In->Root ? In->Root : Root;
    if (!IsDynamic) {
      In->AlignBytes = Variable.IR->AlignBytes;
      if (Variable.IR->SizeBytes)
        In->SizeBytes = Variable.IR->SizeBytes;
    }
  }
  const ShadowObject &In = objectOf(Root);
  LaneValue Address = LaneValue::known(addressOf(In.Object) + In.StartBytes);
  Address.Piece = Root;
  return Address;
}

PieceId SharedObjects::name(const LaneValue &Pointer, const LaneMask &Lanes,
                            llvm::StringRef Name, Place Where) {
  llvm::ArrayRef<Piece> Pieces = Block.run().Pieces;
  PieceId Parent = Pointer.Piece;
  unsigned Depth = 0;
  for (PieceId P = Parent; P; P = Pieces[P].Parent)
    ++Depth;
  // `p += n` moves a piece along; it does not carve a new one from it.
  if (Pieces[Parent].Parent && Pieces[Parent].Name == Name)
    Parent = Pieces[Parent].Parent;
  else if (Depth >= MaxPieceDepth)
    Parent = objectOf(Parent).Root;
  ShadowObject &In = objectOf(Parent);
  PieceObjects.push_back(&In);
  return Block.addPiece({Parent, Pieces[Parent].Variable, Name, Where,
                         In.offsetOf(Pointer.Base[Lanes.first()]),
                         Pointer.isKnown() && Pointer.Base.isUniform(),
                         In.StartBytes});
}

void SharedObjects::havoc(ShadowObject &In, bool MayInitialise) {
  In.LastChange = In.ValuesLostAt = Block.log().add({});
  In.MayBeWritten |= MayInitialise;
  In.DataIndexedStore = 0;
}

void SharedObjects::havocAll() {
  AllMayBeWritten = true;
  for (ShadowObject &In : Objects)
    havoc(In);
}

void SharedObjects::havocChangedSince(uint32_t Time) {
  for (ShadowObject &In : Objects)
    if (In.LastChange >= Time)
      havoc(In, In.LastInitialisation >= Time);
}

} // namespace smemlint
