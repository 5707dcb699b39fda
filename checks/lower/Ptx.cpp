#include "checks/lower/Ptx.h"
#include "checks/lower/PtxSyntax.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace smemlint::lowering {
namespace {

std::optional<Type> typeNamed(StringRef Name) {
  return llvm::StringSwitch<std::optional<Type>>(Name)
      .Case("pred", Type::Bool)
      .Case("s8", Type::I8)
      .Cases({"u8", "b8"}, Type::U8)
      .Case("s16", Type::I16)
      .Cases({"u16", "b16"}, Type::U16)
      .Case("s32", Type::I32)
      .Cases({"u32", "b32"}, Type::U32)
      .Case("s64", Type::I64)
      .Cases({"u64", "b64"}, Type::U64)
      .Case("f32", Type::F32)
      .Case("f64", Type::F64)
      .Default(std::nullopt);
}

class AsmLowering {
public:
  AsmLowering(FunctionLowering &F, const GCCAsmStmt *Asm)
      : F(F), B(F.B), Asm(Asm), Range(Asm->getSourceRange()), Loc(F.loc(Asm)) {}

  NodeId lower();

private:
  /// Names operand \p Number, and gives it a register that starts as \p Value.
  void bind(unsigned Number, StringRef Name, Type Ty, NodeId Value, Steps &S);
  NodeId read(StringRef Operand);
  NodeId read(StringRef Operand, Type Ty) {
    return B.reinterpret(Ty, read(Operand));
  }
  NodeId write(StringRef Operand, NodeId Value);
  NodeId address(StringRef Operand);
  NodeId node(Op Kind, Type Ty, ArrayRef<NodeId> Args = {}, Fields With = {}) {
    With.Loc = Loc;
    return B.node(Kind, Ty, Args, With);
  }

  NodeId instruction(const PtxInstruction &I);
  std::optional<NodeId> integerValue(const PtxInstruction &I, Type Ty);
  std::optional<NodeId> move(const PtxInstruction &I, Type Ty);
  NodeId shuffle(const PtxInstruction &I);
  std::optional<NodeId> synchronize(const PtxInstruction &I);
  std::optional<NodeId> access(const PtxInstruction &I, Type Ty);
  std::optional<NodeId> asyncCopy(const PtxInstruction &I);
  /// Sets the first operand to unknown functions of the others.
  NodeId opaque(const PtxInstruction &I);
  NodeId unmodelled(const PtxInstruction &I);

  FunctionLowering &F;
  Builder &B;
  const GCCAsmStmt *Asm;
  SourceRange Range;
  LocId Loc;
  /// A Get for each register, or the value of an input that needs none.
  llvm::StringMap<NodeId> Values;
};

void AsmLowering::bind(unsigned Number, StringRef Name, Type Ty, NodeId Value,
                       Steps &S) {
  NodeId Held = Value == Nothing ? B.get(Ty, B.newRegister()) : S.save(Value);
  if (Number < Asm->getNumOutputs() && B[Held].Kind != Op::Get) {
    Held = B.get(Ty, B.newRegister());
    S.add(B.set(B[Held].Imm, Value));
  }
  Values["%" + std::to_string(Number)] = Values[("%[" + Name + "]").str()] =
      Held;
}

NodeId AsmLowering::read(StringRef Operand) {
  if (Operand.consume_front("!"))
    return B.negate(read(Operand));
  if (auto It = Values.find(Operand); It != Values.end())
    return It->second;
  int64_t Number = 0;
  if (!Operand.rtrim("U").getAsInteger(0, Number))
    return B.constant(Type::I64, Number);
  if (Operand.starts_with("%") || Operand == "WARP_SZ")
    return *ptxRegister(F, Operand.ltrim('%'), Range);
  return F.opaque(Type::U32, Operand, {});
}

NodeId AsmLowering::write(StringRef Operand, NodeId Value) {
  auto [It, IsNew] = Values.try_emplace(Operand);
  if (IsNew || B[It->second].Kind != Op::Get)
    It->second = B.get(B.type(Value), B.newRegister());
  return B.set(B[It->second].Imm, B.reinterpret(B.type(It->second), Value));
}

NodeId AsmLowering::address(StringRef Operand) {
  auto [Base, Offset] = Operand.drop_front().drop_back().split('+');
  NodeId Address = B.cast(Type::Ptr, read(Base.trim()));
  return Offset.empty() ? Address
                        : B.binary(Op::Add, Address, read(Offset.trim()));
}

NodeId AsmLowering::opaque(const PtxInstruction &I) {
  Steps S(B);
  SmallVector<NodeId> Inputs;
  for (StringRef Operand : llvm::drop_begin(I.Operands))
    for (StringRef Element : ptxElements(Operand))
      Inputs.push_back(read(Element));
  // A matrix instruction mixes the operands of the whole warp.
  if (I.opcode().ends_with("mma") || I.opcode() == "movmatrix")
    Inputs.push_back(B.special(ir::SpecialRegister::Lane));
  SmallVector<StringRef, 4> Outputs = ptxElements(I.Operands[0]);
  if (Outputs.size() > 1)
    Inputs = {S.save(F.opaque(Type::U64, I.Mnemonic, Inputs))};
  for (auto [Index, Output] : llvm::enumerate(Outputs)) {
    Type Ty = Values.contains(Output) ? B.type(Values[Output]) : Type::U64;
    S.add(
        write(Output, F.opaque(Ty, (I.Mnemonic + Twine(Index)).str(), Inputs)));
  }
  return S.finish();
}

NodeId AsmLowering::unmodelled(const PtxInstruction &I) {
  bool OnlyReads =
      llvm::is_contained<StringRef>({"ld", "mapa", "wgmma"}, I.opcode());
  NodeId Node = F.unmodelled(
      Type::Void, "the PTX instruction '" + I.Mnemonic + "'",
      OnlyReads ? 0 : ir::MayStoreAnywhere | ir::MayBeBarrier, Range);
  if (I.Operands.empty() || I.Operands[0].starts_with("["))
    return Node;
  Steps S(B);
  S.add(Node);
  for (StringRef Output : ptxElements(I.Operands[0]))
    S.add(write(Output, B.get(Type::U64, B.newRegister())));
  return S.finish();
}

std::optional<NodeId> AsmLowering::integerValue(const PtxInstruction &I,
                                                Type Ty) {
  StringRef Opcode = I.opcode();
  auto Source = [&](size_t N) { return read(I.Operands[N], Ty); };
  size_t Sources = I.Operands.size() - 1;
  if (Opcode == "selp" && Sources == 3)
    return B.branch(Ty, read(I.Operands[3]), Source(1), Source(2), Loc);
  if (ir::isFloat(Ty) || I.has("cc") || I.has("sat") || I.has("hi") ||
      I.has("wide"))
    return std::nullopt;
  if (Opcode == "not" && Sources == 1)
    return Ty == Type::Bool
               ? B.negate(Source(1))
               : B.binary(Op::BitXor, Source(1), B.constant(Ty, -1));
  if (Opcode == "cvt" && Sources == 1 && I.Parts.size() == 3 &&
      typeNamed(I.Parts[1]))
    return B.cast(*typeNamed(I.Parts[1]), Source(1));
  if (Opcode == "mad" && Sources == 3)
    return B.binary(Op::Add, B.binary(Op::Mul, Source(1), Source(2)),
                    Source(3));

  // PTX clamps a shift to the width, so 32-bit shifts are made at 64 bits.
  bool IsNarrow = ir::sizeInBytes(Ty) <= 4;
  Type Wide = ir::isSigned(Ty) ? Type::I64 : Type::U64;
  auto Shift = [&](Op Kind, NodeId Value, size_t By) {
    return B.binary(
        Kind, Wide, Value,
        B.binary(Op::Min, read(I.Operands[By], Type::U32), B.u32(63)));
  };
  auto LowBits = [&](size_t Count) {
    return B.binary(Op::Sub, Shift(Op::Shl, B.u32(1), Count), B.u32(1));
  };
  if ((Opcode == "shl" || Opcode == "shr") && Sources == 2)
    return B.cast(Ty, Shift(Opcode == "shl" ? Op::Shl : Op::Shr, Source(1), 2));
  if (Opcode == "bfe" && Sources == 3 && IsNarrow && !ir::isSigned(Ty))
    return B.binary(Op::BitAnd, Ty, Shift(Op::Shr, Source(1), 2), LowBits(3));
  if (Opcode == "bfi" && Sources == 4 && IsNarrow) {
    NodeId Changed =
        B.binary(Op::BitXor, Ty, Shift(Op::Shl, Source(1), 3), Source(2));
    return B.binary(
        Op::BitXor, Source(2),
        B.binary(Op::BitAnd, Changed, Shift(Op::Shl, LowBits(4), 3)));
  }

  auto Kind = llvm::StringSwitch<std::optional<Op>>(
                  Opcode == "setp" && I.Parts.size() == 3 ? I.Parts[1] : Opcode)
                  .Case("add", Op::Add)
                  .Case("sub", Op::Sub)
                  .Case("mul", Op::Mul)
                  .Case("and", Op::BitAnd)
                  .Case("or", Op::BitOr)
                  .Case("xor", Op::BitXor)
                  .Case("min", Op::Min)
                  .Case("max", Op::Max)
                  .Case("eq", Op::Eq)
                  .Case("ne", Op::Ne)
                  .Case("lt", Op::Lt)
                  .Case("le", Op::Le)
                  .Case("gt", Op::Gt)
                  .Case("ge", Op::Ge)
                  .Default(std::nullopt);
  if (!Kind || Sources != 2 || I.Operands[0].contains('|'))
    return std::nullopt;
  return B.binary(*Kind, Source(1), Source(2));
}

/// `mov` between one register and its halves.
std::optional<NodeId> AsmLowering::move(const PtxInstruction &I, Type Ty) {
  auto To = ptxElements(I.Operands[0]), From = ptxElements(I.Operands[1]);
  if (To.size() == 1 && From.size() == 1)
    return write(To[0],
                 Values.contains(From[0]) ? read(From[0]) : read(From[0], Ty));
  if (To.size() + From.size() != 3 || ir::isFloat(Ty))
    return std::nullopt;
  Type Half = ir::sizeInBytes(Ty) == 8 ? Type::U32 : Type::U16;
  NodeId Bits = B.u32(8 * ir::sizeInBytes(Half));
  if (To.size() == 1)
    return write(To[0],
                 B.binary(Op::BitOr, Ty, read(From[0], Half),
                          B.binary(Op::Shl, Ty, read(From[1], Half), Bits)));
  NodeId Whole = read(From[0], Ty);
  return B.sequence(
      {write(To[0], B.cast(Half, Whole)),
       write(To[1], B.cast(Half, B.binary(Op::Shr, Whole, Bits)))});
}

/// The source lane follows from the rule in the PTX manual: the third source
/// packs a segment mask above a lane to clamp at.
NodeId AsmLowering::shuffle(const PtxInstruction &I) {
  Steps S(B);
  NodeId Lane = B.cast(Type::I32, B.special(ir::SpecialRegister::Lane));
  NodeId Last = B.constant(Type::I32, WarpThreads - 1);
  NodeId By = B.binary(Op::BitAnd, read(I.Operands[2], Type::I32), Last);
  NodeId Packed = read(I.Operands[3], Type::I32);
  NodeId Segment =
      S.hold(B.binary(Op::BitAnd, B.binary(Op::Shr, Packed, B.u32(8)), Last));
  NodeId Within = B.binary(Op::BitXor, Segment, Last);
  NodeId First = B.binary(Op::BitAnd, Lane, Segment);
  NodeId Bound =
      B.binary(Op::BitOr, First, B.binary(Op::BitAnd, Packed, Within));
  NodeId Source =
      S.save(I.has("idx")
                 ? B.binary(Op::BitOr, First, B.binary(Op::BitAnd, By, Within))
                 : B.binary(I.has("up")     ? Op::Sub
                            : I.has("down") ? Op::Add
                                            : Op::BitXor,
                            Lane, By));
  NodeId Valid = S.save(B.binary(I.has("up") ? Op::Ge : Op::Le, Source, Bound));
  NodeId Mask = I.Operands.size() > 4
                    ? read(I.Operands[4], Type::U32)
                    : B.special(ir::SpecialRegister::ActiveMask);
  NodeId Value = read(I.Operands[1]);
  auto Outputs = ptxElements(I.Operands[0]);
  S.add(write(Outputs[0],
              node(Op::Shuffle, B.type(Value),
                   {Mask, Value, B.branch(Type::I32, Valid, Source, Lane, Loc),
                    B.constant(Type::I32, WarpThreads)},
                   {static_cast<int64_t>(ir::ShuffleKind::Index)})));
  if (Outputs.size() > 1)
    S.add(write(Outputs[1], Valid));
  return S.finish();
}

std::optional<NodeId> AsmLowering::synchronize(const PtxInstruction &I) {
  using enum ir::VoteKind;
  size_t Arity = I.Operands.size();
  auto Word = [&](size_t N) { return read(I.Operands[N], Type::U32); };
  auto Kind = static_cast<int64_t>(I.has("all") || I.has("and")  ? All
                                   : I.has("any") || I.has("or") ? Any
                                   : I.has("ballot")             ? Ballot
                                                                 : Count);
  if (I.opcode() == "vote" && Arity >= 2 && !I.has("uni"))
    return write(
        I.Operands[0],
        node(Op::Vote, Type::U32,
             {Arity > 2 ? Word(2) : B.special(ir::SpecialRegister::ActiveMask),
              read(I.Operands[1], Type::Bool)},
             {Kind}));
  if (I.opcode() == "mbarrier") {
    // A wait sits in a loop until it succeeds, so let it succeed at once.
    NodeId Order = Nothing;
    if (I.Mnemonic.contains("_wait"))
      Order = node(Op::Handoff, Type::Void);
    else if (I.Mnemonic.contains("arrive"))
      Order = node(Op::Arrival, Type::Void, {B.u32(0), B.u32(1)},
                   {.Aux = uint16_t(ir::ArrivalKind::Unfollowed)});
    bool HasResult = Arity && !I.Operands[0].starts_with("[");
    return B.sequence(
        {Order, HasResult ? write(I.Operands[0], B.u32(1)) : Nothing});
  }
  if (I.opcode() == "vote" || I.has("cluster") || !Arity)
    return std::nullopt;
  if (I.has("warp"))
    return node(Op::WarpSync, Type::Void, {Word(0)});
  if (I.has("red")) {
    if (Arity != 3)
      return std::nullopt;
    return write(I.Operands[0],
                 node(Op::Barrier, Type::I32, {read(I.Operands[2], Type::Bool)},
                      {Kind}));
  }
  if (Arity == 1 && B.integer(Word(0)) == 0)
    return node(Op::Barrier, Type::Void);
  return node(Op::NamedBarrier, Type::Void,
              {Word(0), Arity > 1 ? Word(1) : B.u32(0)},
              {.Aux = I.has("arrive")});
}

std::optional<NodeId> AsmLowering::access(const PtxInstruction &I, Type Ty) {
  StringRef Opcode = I.opcode();
  bool Reads = Opcode.starts_with("ld") || Opcode == "atom";
  if (I.Operands.size() < 2 || !I.Operands[Reads].starts_with("[") ||
      I.has("async") || I.has("bulk") || I.has("shared::cluster"))
    return std::nullopt;
  Steps S(B);
  NodeId Address = S.hold(address(I.Operands[Reads]));
  auto Data = ptxElements(I.Operands[!Reads]);
  if (Data.empty())
    return std::nullopt;

  bool IsOrdered = I.has("relaxed") || I.has("acquire") || I.has("release");
  if (Opcode == "atom" || Opcode == "red" || (IsOrdered && Data.size() == 1)) {
    using enum ir::AtomicKind;
    ir::AtomicKind Kind = Opcode == "ld"   ? Load
                          : Opcode == "st" ? Store
                          : I.has("cas")   ? CompareSwap
                          : I.has("exch")  ? Exchange
                                           : Update;
    SmallVector<NodeId> Operands{Address};
    for (StringRef Operand : llvm::drop_begin(I.Operands, Reads + 1))
      Operands.push_back(read(Operand, Ty));
    NodeId Old =
        node(Op::Atomic, Ty, Operands, {.Aux = static_cast<uint16_t>(Kind)});
    return S.finish(Reads ? write(Data[0], Old) : Old);
  }

  Fields With{.Aux = I.has("volatile") ? uint16_t{ir::Volatile} : uint16_t{0}};
  if (Data.size() == 1 && !Opcode.ends_with("matrix"))
    return S.finish(
        Reads ? write(Data[0], node(Op::Load, Ty, {Address}, With))
              : node(Op::Store, Ty, {Address, read(Data[0], Ty)}, With));

  // Eight lanes give the 16-byte rows of each matrix; a vector is one access.
  constexpr int64_t RowBytes = 16, RowsPerMatrix = 8;
  bool IsMatrix = Opcode.ends_with("matrix");
  uint16_t Bytes = IsMatrix ? RowBytes : Data.size() * ir::sizeInBytes(Ty);
  NodeId Buffer = B.newLocal(0, Bytes);
  NodeId Copy =
      node(Op::Copy, Type::Void,
           {Reads ? Buffer : Address, Reads ? Address : Buffer, B.bytes(Bytes)},
           {.Aux = Bytes});
  if (IsMatrix) {
    NodeId Lane = B.special(ir::SpecialRegister::Lane);
    S.add(Reads ? Nothing : F.forget(Buffer, Bytes, Range));
    S.add(B.branch(Type::Void,
                   B.binary(Op::Lt, Lane, B.u32(RowsPerMatrix * Data.size())),
                   Copy, Nothing, Loc));
    for (StringRef Element : Reads ? ArrayRef(Data) : ArrayRef<StringRef>())
      S.add(write(Element, F.input(Type::U32, "a matrix fragment", Range)));
    return S.finish();
  }
  S.add(Reads ? Copy : Nothing);
  for (auto [Index, Element] : llvm::enumerate(Data)) {
    NodeId Slot = B.offset(Buffer, Index * ir::sizeInBytes(Ty));
    S.add(Reads ? write(Element, node(Op::Load, Ty, {Slot}))
                : node(Op::Store, Ty, {Slot, read(Element, Ty)}));
  }
  S.add(Reads ? Nothing : Copy);
  return S.finish();
}

std::optional<NodeId> AsmLowering::asyncCopy(const PtxInstruction &I) {
  if (I.has("bulk"))
    return std::nullopt;
  if (I.has("commit_group"))
    return node(Op::AsyncCommit, Type::Void);
  // An mbarrier that tracks the copies has a wait that is only a Handoff.
  if (I.has("wait_all") || I.has("mbarrier"))
    return node(Op::AsyncWait, Type::Void, {B.u32(0)}, {.Aux = 1});
  if (I.has("wait_group") && !I.Operands.empty())
    return node(Op::AsyncWait, Type::Void, {read(I.Operands[0], Type::U32)});
  if (I.Operands.size() < 3 || !I.Operands[0].starts_with("[") ||
      !I.Operands[1].starts_with("["))
    return std::nullopt;
  NodeId Bytes = read(I.Operands[2], Type::U64);
  return node(Op::AsyncCopy, Type::Void,
              {address(I.Operands[0]), address(I.Operands[1]), Bytes},
              {.Aux = static_cast<uint16_t>(B.integer(Bytes).value_or(1))});
}

NodeId AsmLowering::instruction(const PtxInstruction &I) {
  StringRef Opcode = I.opcode();
  auto IsOneOf = [&](std::initializer_list<StringRef> Opcodes) {
    return llvm::is_contained(Opcodes, Opcode);
  };
  std::optional<Type> Ty = typeNamed(I.Parts.back());
  if (IsOneOf({"membar", "fence", "nanosleep", "prefetch", "prefetchu",
               "griddepcontrol", "setmaxnreg", "pmevent", "discard"}))
    return Nothing;
  if (IsOneOf({"exit", "trap", "brkpt"}))
    return node(Op::Exit, Type::Void, {}, {.Aux = Opcode == "exit"});

  std::optional<NodeId> Result;
  if (IsOneOf({"bar", "barrier", "mbarrier", "vote"})) {
    Result = synchronize(I);
  } else if (Opcode == "cp") {
    Result = asyncCopy(I);
  } else if (IsOneOf(
                 {"ld", "ldu", "st", "atom", "red", "ldmatrix", "stmatrix"})) {
    bool IsHalf = I.Parts.back().contains("f16");
    if (Ty || IsHalf)
      Result = access(
          I, Ty.value_or(I.Mnemonic.ends_with("x2") ? Type::U32 : Type::U16));
    if (!Result && I.has("global") && Opcode != "ld" && Opcode != "atom")
      Result = Nothing;
  } else if (I.Operands.empty() || ptxElements(I.Operands[0]).empty() ||
             IsOneOf(
                 {"bra", "brx", "call", "ret", "mapa", "wgmma", "tcgen05"}) ||
             llvm::any_of(I.Operands, [](StringRef Operand) {
               return Operand.starts_with("[");
             })) {
    Result = std::nullopt;
  } else if (Opcode == "shfl" && I.Operands.size() >= 4) {
    Result = shuffle(I);
  } else if (Opcode == "activemask") {
    Result = write(I.Operands[0], B.special(ir::SpecialRegister::ActiveMask));
  } else if (Opcode == "elect") {
    Result = write(ptxElements(I.Operands[0]).back(),
                   B.negate(B.special(ir::SpecialRegister::Lane)));
  } else if (Opcode == "redux" && Ty && I.Operands.size() > 1) {
    Result = write(I.Operands[0],
                   node(Op::GroupReduce, *Ty,
                        {B.u32(WarpThreads), read(I.Operands[1], *Ty)}));
  } else if (IsOneOf({"mov", "cvta"}) && Ty && I.Operands.size() == 2) {
    Result = move(I, *Ty);
    return Result ? *Result : opaque(I);
  } else {
    Result = Ty ? integerValue(I, *Ty) : std::nullopt;
    return Result ? write(I.Operands[0], *Result) : opaque(I);
  }
  return Result ? *Result : unmodelled(I);
}

NodeId AsmLowering::lower() {
  Steps S(B);
  SmallVector<std::pair<Place, NodeId>> Outputs;
  for (unsigned I = 0; I < Asm->getNumOutputs(); ++I) {
    Place P = F.hold(F.place(Asm->getOutputExpr(I)), S);
    if (isAggregate(P.Ty)) {
      S.add(F.forget(P.Node, F.U.sizeOf(P.Ty), Range));
      continue;
    }
    bind(I, Asm->getOutputName(I), F.U.typeOf(P.Ty),
         Asm->isOutputPlusConstraint(I) ? F.load(P) : Nothing, S);
    Outputs.emplace_back(P, Values["%" + std::to_string(I)]);
  }
  for (unsigned I = 0; I < Asm->getNumInputs(); ++I) {
    NodeId Value = F.value(Asm->getInputExpr(I));
    // A digit ties the input to that output.
    std::string Tied = "%" + Asm->getInputConstraint(I);
    if (Values.contains(Tied))
      S.add(write(Tied, Value));
    else
      bind(Asm->getNumOutputs() + I, Asm->getInputName(I), B.type(Value), Value,
           S);
  }

  std::string Text = Asm->getAsmString();
  SmallVector<PtxInstruction> Program = parsePtx(Text);
  bool Waits = StringRef(Text).contains("mbarrier");
  bool Branches = !Waits && llvm::any_of(Program, [](const PtxInstruction &I) {
    return I.opcode() == "bra";
  });
  if (Branches || (F.Runs == Side::Host && !Program.empty())) {
    bool Touches = llvm::any_of(Program, [](const PtxInstruction &I) {
      return llvm::is_contained<StringRef>(
          {"st", "atom", "red", "cp", "bar", "barrier", "call"}, I.opcode());
    });
    NodeId Unknown = F.unmodelled(
        Type::U64, Branches ? "PTX with branches" : "host assembly",
        Touches ? ir::MayStoreAnywhere | ir::MayBeBarrier : 0, Range);
    S.add(Unknown);
    for (auto &[P, Value] : Outputs)
      Value = B.get(B.type(Value), B.newRegister());
    Program.clear();
  }
  for (const PtxInstruction &I : Program) {
    if (I.opcode() == "bra")
      continue;
    NodeId Guard = I.Guard.empty() ? B.u32(1) : read(I.Guard);
    S.add(B.branch(Type::Void, Guard, instruction(I), Nothing, Loc));
  }
  for (const auto &[P, Value] : Outputs)
    S.add(F.store(P, Value));
  return S.finish();
}

} // namespace

NodeId lowerAsm(FunctionLowering &F, const GCCAsmStmt *Asm) {
  return AsmLowering(F, Asm).lower();
}

} // namespace smemlint::lowering
