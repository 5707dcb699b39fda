// The host's loads and stores.

#include "engine/host/Explorer.h"

namespace smemlint {

using ir::Op;
using ir::Type;

/// A pointer with more possible targets is treated as unknown.
constexpr unsigned MaxTargets = 24;
/// A table of up to this many entries can be indexed by an input.
constexpr unsigned MaxTableEntries = 24;

Explorer::Object Explorer::initialContents(const LinkedGlobal &G) {
  Object Initial = new Contents<Term>(Terms.constant(Type::U64, 0));
  for (const ir::InitialValue &Scalar : G.IR->Initial) {
    int64_t Bits = Scalar.Imm, Begin = Scalar.OffsetBytes;
    if (Scalar.Kind == Op::Function)
      Bits = addressOf(G.Unit->Functions[Bits]->Original->Object);
    else if (Scalar.Kind == Op::Global)
      Bits = addressOf(G.Unit->Globals[Bits]->Object);
    Initial->write(*this, {Begin, Begin + ir::sizeInBytes(Scalar.Ty),
                           Terms.constant(Scalar.Ty, Bits), false});
  }
  return Initial;
}

Explorer::Object Explorer::firstContents(ObjectId Id) {
  if (Object Known = FirstContents.lookup(Id))
    return Known;
  const LinkedGlobal *G = Linked.global(Id);
  Object First;
  if (Id == OptInObject)
    First = new Contents<Term>(Terms.constant(Type::U64, 0));
  // Anywhere but in main, earlier calls may have changed a variable. A
  // function's static is taken as on the first call, which has to work too.
  else if (G && G->IR->HasInitial &&
           (StartsAtMain || !G->MayBeWritten || G->IR->IsFunctionStatic))
    First = initialContents(*G);
  else
    First = new Contents<Term>(Terms.input(
        Type::U64, {.Name = G ? G->name() : "",
                    .IsLost = isLocalObject(Id) || LostObjects.contains(Id) ||
                              (G && G->IR->IsSingleton)}));
  // Frames reuse the numbers of locals, but not their contents.
  if (!isLocalObject(Id))
    FirstContents[Id] = First;
  return First;
}

Term Explorer::advance(Term Origin, int64_t Bytes) {
  const TermNode N = Terms[Origin];
  if (N.Kind == Op::Const || !Bytes)
    return Origin;
  if (N.Kind != Op::If)
    return Terms.binary(Op::Add, Origin, Terms.constant(Type::U64, Bytes));
  std::vector<uint64_t> Key = {~0ULL, Origin.Id, uint64_t(Bytes)};
  if (auto It = PureResults.find(Key); It != PureResults.end())
    return It->second;
  ++Steps;
  Term Moved = Terms.select(N.A, advance(N.B, Bytes), advance(N.C, Bytes));
  return PureResults[Key] = Moved;
}

Term Explorer::readOrigin(Term Origin, Type Ty) {
  const TermNode N = Terms[Origin];
  if (N.Kind == Op::Const)
    return Terms.constant(Ty, 0);
  // A field has one value, whether it is read as signed or as unsigned.
  unsigned Class = Ty == Type::Bool || Ty >= Type::Ptr ? 16 + unsigned(Ty)
                                                       : ir::sizeInBytes(Ty);
  if (Term Known = ReadFromOrigin.lookup({Origin.Id, Class}))
    return retype(Known, Ty);
  Term Read;
  if (N.Kind == Op::If) {
    ++Steps;
    Read = Terms.select(N.A, readOrigin(N.B, Ty), readOrigin(N.C, Ty));
  } else {
    Term Root = Origin;
    while (Terms[Root].Kind == Op::Add)
      Root = Terms[Root].A;
    Read = Terms[Root].Kind == Op::Input ? unknown(Ty, Terms.inputOf(Root))
                                         : unset(Ty);
  }
  return ReadFromOrigin[{Origin.Id, Class}] = Read;
}

Term Explorer::retype(Term Bits, Type Ty) {
  Type From = Terms[Bits].Ty;
  if (From == Ty)
    return Bits;
  if (ir::isFloat(From) || ir::isFloat(Ty))
    return Terms.math(ir::MathFn::Reinterpret, Ty, Bits, Bits);
  return Terms.cast(Ty, Bits);
}

Term Explorer::extract(Term Whole, unsigned FirstByte, unsigned Bytes) {
  Term Bits = Terms.binary(Op::Shr, retype(Whole, Type::U64),
                           Terms.constant(Type::U64, 8 * FirstByte));
  if (!llvm::isPowerOf2_32(Bytes))
    Bits = Terms.binary(Op::BitAnd, Bits,
                        Terms.constant(Type::U64, (1ULL << 8 * Bytes) - 1));
  return Terms.cast(ir::unsignedType(Bytes), Bits);
}

Term Explorer::concatenate(Term Low, unsigned LowBytes, Term High) {
  return Terms.binary(Op::BitOr, Terms.cast(Type::U64, Low),
                      Terms.binary(Op::Shl, Terms.cast(Type::U64, High),
                                   Terms.constant(Type::U64, 8 * LowBytes)));
}

void Explorer::collectTargets(Term Pointer, Target SoFar, Targets &Found) {
  const TermNode N = Terms[Pointer];
  if (Found.size() > MaxTargets)
    return;
  if (N.Kind == Op::If) {
    Term When = SoFar.When;
    std::optional<bool> Holds = decided(Now.Where, N.A);
    // Following a pointer says that it is not null.
    if (Terms[N.A].Kind == Op::Input && Terms.inputOf(N.A).IsPresence &&
        Terms.valueOf(N.C) && !objectAt(*Terms.valueOf(N.C)))
      Holds = true;
    if (Holds)
      return collectTargets(*Holds ? N.B : N.C, SoFar, Found);
    SoFar.When = Terms.both(When, N.A);
    collectTargets(N.B, SoFar, Found);
    SoFar.When = Terms.both(When, Terms.negate(N.A));
    return collectTargets(N.C, SoFar, Found);
  }
  if (N.Kind == Op::Cast)
    return collectTargets(N.A, SoFar, Found);
  if (N.Kind == Op::Add) {
    Term Step = Terms.cast(Type::U64, N.B);
    if (std::optional<int64_t> Bytes = Terms.valueOf(Step))
      SoFar.Address += uint64_t(*Bytes);
    else
      SoFar.Offset =
          SoFar.Offset ? Terms.binary(Op::Add, SoFar.Offset, Step) : Step;
    return collectTargets(N.A, SoFar, Found);
  }
  SoFar.Address = N.Kind == Op::Const ? SoFar.Address + uint64_t(N.Imm) : 0;
  Found.push_back(SoFar);
}

/// Empty if the pointer is null or unknown.
Explorer::Targets Explorer::targetsOf(Term Pointer) {
  Targets Found;
  collectTargets(Pointer, {boolean(true), 0, {}}, Found);
  if (Found.size() > MaxTargets)
    Found.clear();
  llvm::erase_if(Found, [](const Target &T) {
    return !objectAt(T.Address) || objectAt(T.Address) > LastObject;
  });
  return Found;
}

Term Explorer::loadIndexed(const Target &From, Type Ty) {
  Object Table = contents(objectAt(From.Address));
  int64_t First = offsetAt(From.Address), Bytes = ir::sizeInBytes(Ty);
  if (Table->cells().empty()) {
    Term Origin = Table->slice(*this, First, First + Bytes)[0].Held;
    if (Terms[Origin].Kind == Op::Input || Terms[Origin].Kind == Op::Add)
      Origin = Terms.binary(Op::Add, Origin, From.Offset);
    return readOrigin(Origin, Ty);
  }
  Term Read = pureResult({~1ULL, uint64_t(From.Address), From.Offset.Id}, Ty,
                         {.IsLost = true});
  if (Table->cells().size() > MaxTableEntries)
    return Read;
  for (const Cell &C : llvm::reverse(Table->cells()))
    if (!C.IsOrigin && Terms[C.Held].Ty == Ty && C.Begin >= First)
      Read =
          Terms.select(Terms.binary(Op::Eq, From.Offset,
                                    Terms.constant(Type::U64, C.Begin - First)),
                       C.Held, Read);
  return Read;
}

Term Explorer::load(Term Pointer, Type Ty, bool IsBitField) {
  if (!Now.IsLive)
    return unset(Ty);
  Term Read;
  Targets Sources = targetsOf(Pointer);
  for (const Target &From : llvm::reverse(Sources)) {
    ObjectId Id = objectAt(From.Address);
    Object Held = contents(Id);
    int64_t Offset = offsetAt(From.Address);
    Term One;
    if (From.Offset)
      One = loadIndexed(From, Ty);
    else if (IsBitField && isLocalObject(Id) &&
             Held->isUnwritten(Offset, Offset + ir::sizeInBytes(Ty)))
      One = Terms.constant(Ty, 0);
    else
      One = Held->read(*this, Offset, Ty);
    Read = Read ? Terms.select(From.When, One, Read) : One;
  }
  return Read ? Read : unset(Ty);
}

void Explorer::store(const ir::Node &N, Term Pointer, Term Stored) {
  if (!Now.IsLive)
    return;
  Type Ty = Terms[Stored].Ty;
  Targets Destinations = targetsOf(Pointer);
  if (Destinations.empty())
    return forgetMentioned(Pointer);
  if (llvm::any_of(Destinations, [&](const Target &To) {
        return Aliases.contains(objectAt(To.Address));
      })) {
    // A pointer that is put into a container changes none of the others there.
    Ty == Type::Ptr ? escape(Stored) : forgetEscaped();
  }
  for (const Target &To : Destinations) {
    ObjectId Id = objectAt(To.Address);
    if (To.Offset) {
      Now.Objects.slot(Id) = new Contents<Term>(unknownOrigin());
      continue;
    }
    noteSweep(N, To.Address);
    int64_t Offset = offsetAt(To.Address);
    Term New = Destinations.size() == 1
                   ? Stored
                   : Terms.select(To.When, Stored,
                                  contents(Id)->read(*this, Offset, Ty));
    writeCell(Id, {Offset, Offset + ir::sizeInBytes(Ty), New, false});
  }
}

void Explorer::copy(Term To, Term From, Term Bytes) {
  if (!Now.IsLive)
    return;
  int64_t Count = Terms.valueOf(Bytes).value_or(0);
  Targets Destinations = targetsOf(To), Sources = targetsOf(From);
  if (Count <= 0 || Destinations.size() != 1 || Destinations[0].Offset ||
      Sources.empty() ||
      llvm::any_of(Sources, [](const Target &T) { return bool(T.Offset); }))
    return forget(To, Count, {.IsLost = true});

  ObjectId Id = objectAt(Destinations[0].Address);
  Object Copied;
  for (const Target &Source : llvm::reverse(Sources)) {
    copyCells(Destinations[0].Address, Source.Address, Count);
    if (Copied)
      Now.Objects.slot(Id) = Contents<Term>::merge(
          *this, *contents(Id), *Copied,
          [&](Term A, Term B) { return choose(Source.When, A, B); });
    Copied = contents(Id);
  }
}

void Explorer::fill(Term To, Term Byte, Term Bytes) {
  if (!Now.IsLive)
    return;
  int64_t Count = Terms.valueOf(Bytes).value_or(0);
  Targets Destinations = targetsOf(To);
  if (Count <= 0 || Terms.valueOf(Byte) != 0 || Destinations.size() != 1 ||
      Destinations[0].Offset)
    return forget(To, Count, {.IsLost = true});
  int64_t Offset = offsetAt(Destinations[0].Address);
  writeCell(objectAt(Destinations[0].Address),
            {Offset, Offset + Count, Terms.constant(Type::U64, 0), true});
}

void Explorer::forget(Term Pointer, int64_t Bytes, HostInput Description) {
  if (!Now.IsLive)
    return;
  Targets Destinations = targetsOf(Pointer);
  if (Destinations.empty())
    return forgetMentioned(Pointer);
  for (const Target &To : Destinations) {
    ObjectId Id = objectAt(To.Address);
    const LinkedGlobal *G = Linked.global(Id);
    if (Linked.function(Id) || (G && G->IR->IsConstant))
      continue;
    if (G)
      Description.Name = G->name();
    else if (Id - Top->FirstLocal < function().IR->Locals.size())
      Description.Name =
          function().text(function().IR->Locals[Id - Top->FirstLocal].Name);
    Term Origin = Terms.input(Type::U64, Description);
    int64_t Offset = offsetAt(To.Address);
    if (Bytes > 0 && !To.Offset)
      writeCell(Id, {Offset, Offset + Bytes, Origin, true});
    else if (Offset > 0)
      // A pointer to a member does not reach the members before it.
      writeCell(Id, {Offset, addressOf(1) / 2, Origin, true});
    else
      Now.Objects.slot(Id) = new Contents<Term>(Origin);
  }
}

} // namespace smemlint
