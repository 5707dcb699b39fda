#include "engine/host/HostValues.h"

namespace smemlint {

using ir::Op;
using ir::Type;

Term HostValues::allocate() {
  if (NextOpenObject == LastObject)
    return unset(Type::Ptr);
  LostObjects.insert(NextOpenObject);
  return Terms.constant(Type::Ptr, addressOf(NextOpenObject++));
}

Term HostValues::unknown(Type Ty, HostInput Description) {
  if (Ty == Type::Void)
    return {};
  if (Ty != Type::Ptr || NextOpenObject == LastObject)
    return Terms.input(Ty, Description);
  ObjectId Pointee = NextOpenObject++;
  if (Description.IsLost) {
    LostObjects.insert(Pointee);
    Aliases.insert(Pointee);
  }
  return Terms.select(Terms.input(Type::Bool, {.IsLost = Description.IsLost,
                                               .IsPresence = true}),
                      Terms.constant(Ty, addressOf(Pointee)),
                      Terms.constant(Ty, 0));
}

Term HostValues::pureResult(std::vector<uint64_t> Key, Type Ty,
                            HostInput Description) {
  Key.push_back(uint64_t(Ty));
  Term &Known = PureResults[std::move(Key)];
  if (!Known)
    Known = unknown(Ty, Description);
  return Known;
}

HostValues::Object HostValues::initialContents(const LinkedGlobal &G) {
  Object Initial = new Contents<Term>(Terms.constant(Type::U64, 0));
  for (const ir::InitialValue &Scalar : G.IR->Initial) {
    int64_t Bits = Scalar.Value, Begin = Scalar.OffsetBytes;
    if (Scalar.Kind == Op::Function)
      Bits = addressOf(G.Unit->Functions[Bits]->Original->Object);
    else if (Scalar.Kind == Op::Global)
      Bits = addressOf(G.Unit->Globals[Bits]->Object);
    Initial->write(*this, {Begin, Begin + ir::sizeInBytes(Scalar.Ty),
                           Terms.constant(Scalar.Ty, Bits), false});
  }
  return Initial;
}

HostValues::Object HostValues::firstContents(ObjectId Id) {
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

Term HostValues::advance(Term Origin, int64_t Bytes) {
  const TermNode N = Terms[Origin];
  if (N.Kind == Op::Const || !Bytes)
    return Origin;
  if (N.Kind != Op::If)
    return Terms.binary(Op::Add, Origin, Terms.constant(Type::U64, Bytes));
  std::vector<uint64_t> Key = {~0ULL, Origin.Id, uint64_t(Bytes)};
  if (auto It = PureResults.find(Key); It != PureResults.end())
    return It->second;
  Steps.add();
  Term Moved = Terms.select(N.A, advance(N.B, Bytes), advance(N.C, Bytes));
  return PureResults[Key] = Moved;
}

Term HostValues::readOrigin(Term Origin, Type Ty) {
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
    Steps.add();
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

Term HostValues::retype(Term Bits, Type Ty) {
  Type From = Terms[Bits].Ty;
  if (From == Ty)
    return Bits;
  if (ir::isFloat(From) || ir::isFloat(Ty))
    return Terms.math(ir::MathFn::Reinterpret, Ty, Bits, Bits);
  return Terms.cast(Ty, Bits);
}

Term HostValues::extract(Term Whole, unsigned FirstByte, unsigned Bytes) {
  Term Bits = Terms.binary(Op::Shr, retype(Whole, Type::U64),
                           Terms.constant(Type::U64, 8 * FirstByte));
  if (!llvm::isPowerOf2_32(Bytes))
    Bits = Terms.binary(Op::BitAnd, Bits,
                        Terms.constant(Type::U64, (1ULL << 8 * Bytes) - 1));
  return Terms.cast(ir::unsignedType(Bytes), Bits);
}

Term HostValues::concatenate(Term Low, unsigned LowBytes, Term High) {
  return Terms.binary(Op::BitOr, Terms.cast(Type::U64, Low),
                      Terms.binary(Op::Shl, Terms.cast(Type::U64, High),
                                   Terms.constant(Type::U64, 8 * LowBytes)));
}

} // namespace smemlint
