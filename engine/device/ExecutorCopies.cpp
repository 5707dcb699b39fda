// A block's accesses to many bytes at once: aggregates, memcpy and matrices.

#include "engine/device/Executor.h"

namespace smemlint {

using ir::Node;
using ir::Op;
using ir::Type;

/// A larger copy to or from shared memory is not followed part by part.
constexpr int64_t MaxCopyParts = 2048;

/// Copies or zeroes an aggregate at once, if no shared memory is involved.
bool Executor::copyWhole(const Node &N, const LaneValue &To,
                         const LaneValue &From, int64_t Bytes) {
  std::optional<int64_t> Destination =
      To.Piece ? std::nullopt : To.commonValue(lanes());
  if (!Destination || !isLocalObject(objectAt(*Destination)))
    return false;
  int64_t Begin = offsetAt(*Destination);
  LaneValue Origin;
  unsigned Parts = 0;
  bool IsCopied = false;
  if (N.Kind == Op::Fill) {
    Origin =
        From.commonValue(lanes()) == 0 ? LaneValue::known(0) : unknownOrigin();
  } else {
    forEachObject(From, [&](ObjectId Id, const LaneMask &Lanes) {
      ++Parts;
      if (!Shared.find(Id) && !isPrivate(Id)) {
        Origin = originOf(Id, From);
      } else if (std::optional<int64_t> Source = From.commonValue(lanes());
                 Source && isPrivate(Id) && Lanes == lanes()) {
        copyCells(*Destination, *Source, Bytes);
        IsCopied = true;
      }
    });
  }
  noteSweep(N, *Destination);
  if (Origin && Parts <= 1)
    writeCell(objectAt(*Destination), {Begin, Begin + Bytes, Origin, true});
  return IsCopied || (Origin && Parts <= 1);
}

void Executor::evalCopy(const Node &N) {
  LaneValue To = value(N, 0), From = value(N, 1);
  std::optional<int64_t> Bytes = value(N, 2).commonValue(lanes());
  if (!Now.IsLive || Bytes == 0)
    return;
  Executed.insert(&N);
  if (N.Kind != Op::Fill)
    observe(N, From, AccessKind::Read, Bytes.value_or(0), N.Aux);
  observe(N, To, AccessKind::Write, Bytes.value_or(0), N.Aux);
  if (Bytes > 0 && copyWhole(N, To, From, *Bytes))
    return;
  uint64_t LowBits = Bytes.value_or(0) | 4;
  if (N.Aux < 4)
    lanes().forEach([&](unsigned L) {
      LowBits |= To.Base[L] | (N.Kind == Op::Fill ? 0 : From.Base[L]);
    });
  int64_t PartBytes = LowBits & -LowBits;
  if (!(Bytes > 0) || *Bytes / PartBytes > MaxCopyParts) {
    if (forget(To, Bytes.value_or(0), Source::Data) || From.Piece)
      noteGap(N, "the size of a copy is unknown or very large");
    return;
  }

  Type Ty = ir::unsignedType(PartBytes);
  auto At = [&](const LaneValue &Start, int64_t Offset) {
    return Math.binary(Op::Add, Type::Ptr, Start, LaneValue::known(Offset));
  };
  Copying = {uint32_t(*Bytes), std::max<uint32_t>(N.Aux, 1), true,
             N.Kind == Op::AsyncCopy};
  std::vector<LaneValue> Parts;
  for (int64_t Offset = 0; Offset < *Bytes; Offset += PartBytes) {
    Copying->IsFirstPart = !Offset;
    Parts.push_back(N.Kind == Op::Fill
                        ? Math.binary(Op::Mul, Ty,
                                      Math.cast(Type::U8, Type::I32, From),
                                      LaneValue::known(0x01010101))
                        : load(N, At(From, Offset), Ty));
  }
  for (auto [I, Part] : llvm::enumerate(Parts)) {
    Copying->IsFirstPart = !I;
    store(N, At(To, I * PartBytes), Part, Ty);
  }
  Steps += 2 * Parts.size();
  Copying.reset();
}

/// The first thread with each destination stands in for the group, and writes
/// only the two ends, which finds a missing wait and an overrun.
void Executor::beginGroupCopy(const Node &N, const LaneValue &To,
                              int64_t Bytes) {
  constexpr int64_t EndBytes = 4;
  if (!To.Piece || Bytes < EndBytes)
    return;
  ShadowObject &In = Shared.objectOf(To.Piece);
  LaneMask Leaders = lanes().filter([&](unsigned L) {
    return !L || !lanes().has(L - 1) || To.identity(L - 1) != To.identity(L);
  });
  for (int64_t Offset : {int64_t(0), Bytes - EndBytes}) {
    SharedAccess Access = describe(N, In.Object, advance(To, Offset), Leaders,
                                   AccessKind::Write, EndBytes);
    Access.AlignBytes = 1;
    Access.Stored = LaneValue::unknown(symbolOf(Shared.Log.now() - !!Offset),
                                       Source::Chosen);
    CopyGroups.back().push_back(Shared.Log.now());
    Shared.perform(In, std::move(Access), true);
  }
}

/// Lane I of each warp stands in for whichever lane has row I. Only the rows'
/// ends are accessed, which finds races and overruns at a fraction of the cost.
void Executor::evalWarpMatrix(const Node &N) {
  llvm::SmallVector<LaneValue, 4> Operands = evalOperands(N);
  const LaneValue &Start = Operands[0];
  ShadowObject *In = Start.Piece
                         ? &Shared.objectOf(Start.Piece)
                         : Shared.find(objectAt(Start.Base[lanes().first()]));
  if (!Now.IsLive || !In)
    return;
  int64_t Rows = Operands[1].commonValue(lanes()).value_or(0);
  int64_t RowBytes = Operands[2].commonValue(lanes()).value_or(0);
  LaneValue Row =
      Math.binary(Op::Rem, Type::I64, evalSpecial(ir::SpecialRegister::Lane),
                  LaneValue::known(std::max<int64_t>(Rows, 1)));
  LaneValue Address =
      Math.binary(Op::Add, Type::Ptr, Start,
                  Math.binary(Op::Mul, Type::I64, Row, Operands[3]));
  LaneMask Lanes =
      lanes().filter([&](unsigned L) { return L % WarpThreads < Rows; });
  observe(N, Address, N.Aux ? AccessKind::Write : AccessKind::Read, RowBytes,
          0);
  constexpr int64_t EndBytes = 4;
  // The whole warp takes part, so its own earlier accesses are done.
  syncWarps(LaneValue::known(UINT32_MAX), false);
  if (Lanes.any() && RowBytes >= EndBytes) {
    for (int64_t Offset : {int64_t(0), RowBytes - EndBytes}) {
      SharedAccess Access =
          describe(N, In->Object, advance(Address, Offset), Lanes,
                   N.Aux ? AccessKind::Write : AccessKind::Read, EndBytes);
      Access.AlignBytes = 1;
      Access.Stored =
          LaneValue::unknown(symbolOf(++NextSymbol), Source::Chosen);
      Shared.perform(*In, std::move(Access));
    }
  }
  syncWarps(LaneValue::known(UINT32_MAX), false);
  if (N.Aux)
    Shared.clobber(*In);
}

} // namespace smemlint
