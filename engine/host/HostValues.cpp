#include "engine/host/HostValues.h"

namespace smemlint {

using ir::Op;
using ir::Type;

Term HostValues::newObject(HostInput Inside, LinkedLayout Members) {
  ObjectId Id = FirstOpenObject + Pointees.size();
  if (Id == FirstAllocatedObject)
    return Terms.lost(Type::Ptr);
  Pointees.push_back({std::move(Inside), Members});
  return Terms.constant(Type::Ptr, addressOf(Id));
}

Term HostValues::orNull(Term Address, bool IsLost) {
  return Terms.select(
      Terms.input(Type::Bool, {.IsLost = IsLost, .IsPresence = true}), Address,
      Terms.constant(Type::Ptr, 0));
}

Term HostValues::newBuffer() {
  return orNull(newObject({.IsLost = true}), /*IsLost=*/false);
}

Term HostValues::unknown(Type Ty, HostInput Description, LinkedLayout Members) {
  if (Ty == Type::Void)
    return {};
  if (Ty != Type::Ptr)
    return Terms.input(Ty, std::move(Description));
  bool IsLost = Description.IsLost;
  Description.IsLost |= Members.isClosure();
  Term Address = newObject(std::move(Description), Members);
  if (IsLost)
    Aliases.insert(objectAt(Terms.valueOf(Address).value_or(0)));
  return orNull(Address, IsLost);
}

HostInput HostValues::contentsOf(ObjectId Id) const {
  size_t Index = Id - FirstOpenObject;
  return Index < Pointees.size() ? Pointees[Index].Inside
                                 : HostInput{.IsLost = true};
}

Term HostValues::rootOf(Term Origin) const {
  while (Terms[Origin].Kind == Op::Add)
    Origin = Terms[Origin].A;
  return Origin;
}

bool HostValues::isFree(Term Origin) const {
  Term Root = rootOf(Origin);
  if (Terms[Root].Kind == Op::If)
    return !Terms.dependsOnLostValue(Root);
  return Terms[Root].Kind == Op::Input && !Terms.inputOf(Root).IsLost;
}

Term HostValues::pureResult(std::vector<uint64_t> Key, Type Ty,
                            HostInput Description) {
  Key.push_back(uint64_t(Ty));
  Term &Known = PureResults[std::move(Key)];
  if (!Known)
    Known = unknown(Ty, std::move(Description));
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

Term HostValues::firstOrigin(ObjectId Id) {
  if (Id == OptInObject)
    return Terms.constant(Type::U64, 0);
  // A library's variable, such as `optarg` or `std::cin`, comes from outside.
  if (const LinkedGlobal *G = Linked.global(Id))
    return Terms.input(
        Type::U64, {.Name = G->name().str(),
                    .IsLost = G->IR->IsDefined ||
                              !G->Unit->IR->Locations[G->IR->Loc].InLibrary});
  Term Origin = Terms.input(Type::U64, contentsOf(Id));
  if (isLocalObject(Id))
    Unwritten.insert(Origin.Id);
  else if (Terms.inputOf(Origin).IsNamedByVariable)
    LayoutAt[Origin.Id] = Pointees[Id - FirstOpenObject].Members;
  return Origin;
}

HostValues::Object HostValues::firstContents(ObjectId Id) {
  if (Object Known = FirstContents.lookup(Id))
    return Known;
  const LinkedGlobal *G = Linked.global(Id);
  Object First = G && G->IR->HasInitial && Start.isInitial(*G)
                     ? initialContents(*G)
                     : Object(new Contents<Term>(firstOrigin(Id)));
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

/// A new input, named for where \p Origin lies in its object.
Term HostValues::readInput(Term Origin, Type Ty) {
  Term Root = rootOf(Origin);
  if (Terms[Root].Kind != Op::Input)
    return unset(Ty);
  HostInput Part = Terms.inputOf(Root);
  std::optional<int64_t> Offset;
  if (Origin == Root)
    Offset = 0;
  else if (Terms[Origin].A == Root)
    Offset = Terms.valueOf(Terms[Origin].B);
  auto Known = LayoutAt.find(Root.Id);
  if (Known != LayoutAt.end() && Offset) {
    LinkedLayout Whole = Known->second;
    int64_t Bytes = ir::sizeInBytes(Ty);
    if (!Whole.Id) {
      Part.Name += "[" + std::to_string(*Offset / Bytes) + "]";
      return unknown(Ty, std::move(Part));
    }
    for (const ir::Member &M : Whole.members())
      if (M.OffsetBytes == *Offset && ir::sizeInBytes(M.Ty) == Bytes) {
        Part.Name += Whole.Unit->Strings[M.Name];
        return unknown(Ty, std::move(Part), {Whole.Unit, M.Pointee});
      }
  }
  Part.IsNamedByVariable = false;
  return unknown(Ty, std::move(Part));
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
    Read = readInput(Origin, Ty);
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
