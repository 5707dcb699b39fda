#include "engine/host/Heap.h"

namespace smemlint {

using ir::Op;
using ir::Type;

/// A table of up to this many entries can be indexed by an input.
constexpr unsigned MaxTableEntries = 24;

Term Heap::allocate(bool IsOwned) {
  ObjectId Id = FirstAllocatedObject + AreOwned.size();
  if (Id == LastObject || !Flow.isLive())
    return Values.unset(Type::Ptr);
  AreOwned.push_back(IsOwned);
  // From here on, only a path that has not allocated it is without it.
  Objects.havoc(Id);
  return Terms.constant(Type::Ptr, addressOf(Id));
}

Term Heap::loadIndexed(const Target &From, Type Ty) {
  auto Table = Objects.contents(objectAt(From.Address));
  int64_t First = offsetAt(From.Address), Bytes = ir::sizeInBytes(Ty);
  if (Table->cells().empty()) {
    Term Origin = Table->slice(Values, First, First + Bytes)[0].Held;
    if (Terms[Origin].Kind == Op::Input || Terms[Origin].Kind == Op::Add)
      Origin = Terms.binary(Op::Add, Origin, From.Offset);
    return Values.readOrigin(Origin, Ty);
  }
  Term Read = Values.pureResult({~1ULL, uint64_t(From.Address), From.Offset.Id},
                                Ty, {.IsLost = true});
  if (Table->cells().size() > MaxTableEntries)
    return Read;
  for (const auto &C : llvm::reverse(Table->cells()))
    if (!C.IsOrigin && Terms[C.Held].Ty == Ty && C.Begin >= First)
      Read =
          Terms.select(Terms.binary(Op::Eq, From.Offset,
                                    Terms.constant(Type::U64, C.Begin - First)),
                       C.Held, Read);
  return Read;
}

Term Heap::load(Term Pointer, Type Ty, bool IsBitField) {
  if (!Flow.isLive())
    return Values.unset(Ty);
  Term Read;
  Targets Sources = Host.targetsOf(Pointer);
  for (const Target &From : llvm::reverse(Sources)) {
    ObjectId Id = objectAt(From.Address);
    auto Held = Objects.contents(Id);
    int64_t Offset = offsetAt(From.Address);
    Term One;
    if (From.Offset)
      One = loadIndexed(From, Ty);
    else if (IsBitField && isLocalObject(Id) &&
             Held->isUnwritten(Offset, Offset + ir::sizeInBytes(Ty)))
      One = Terms.constant(Ty, 0);
    else
      One = Held->read(Values, Offset, Ty);
    Read = Read ? Terms.select(From.When, One, Read) : One;
  }
  return Read ? Read : Values.unset(Ty);
}

void Heap::store(const ir::Node &N, Term Pointer, Term Stored) {
  if (!Flow.isLive())
    return;
  Type Ty = Terms[Stored].Ty;
  Targets Destinations = Host.targetsOf(Pointer);
  if (Destinations.empty())
    return Unseen.havocMentioned(Pointer);
  if (llvm::any_of(Destinations, [&](const Target &To) {
        return Values.mayBeAlias(objectAt(To.Address));
      })) {
    // A pointer that is put into a container changes none of the others there.
    Ty == Type::Ptr ? Unseen.escape(Stored) : Unseen.havocEscaped();
  }
  for (const Target &To : Destinations) {
    ObjectId Id = objectAt(To.Address);
    if (To.Offset) {
      Objects.havoc(Id);
      continue;
    }
    Objects.noteSweep(N, To.Address);
    int64_t Offset = offsetAt(To.Address);
    Term New =
        Destinations.size() == 1
            ? Stored
            : Terms.select(To.When, Stored,
                           Objects.contents(Id)->read(Values, Offset, Ty));
    Objects.write(Id, {Offset, Offset + ir::sizeInBytes(Ty), New, false});
  }
}

void Heap::copy(Term To, Term From, Term Bytes) {
  if (!Flow.isLive())
    return;
  int64_t Count = Terms.valueOf(Bytes).value_or(0);
  Targets Destinations = Host.targetsOf(To), Sources = Host.targetsOf(From);
  if (Count <= 0 || Destinations.size() != 1 || Destinations[0].Offset ||
      Sources.empty() ||
      llvm::any_of(Sources, [](const Target &T) { return bool(T.Offset); }))
    return havoc(To, Count, {.IsLost = true});

  ObjectId Id = objectAt(Destinations[0].Address);
  HostValues::Object Copied;
  for (const Target &Source : llvm::reverse(Sources)) {
    Objects.copy(Destinations[0].Address, Source.Address, Count);
    if (Copied)
      Objects.replace(Id, Contents<Term>::merge(Values, *Objects.contents(Id),
                                                *Copied, [&](Term A, Term B) {
                                                  return Host.paths().choose(
                                                      Source.When, A, B);
                                                }));
    Copied = Objects.contents(Id);
  }
}

void Heap::fill(Term To, Term Byte, Term Bytes) {
  if (!Flow.isLive())
    return;
  int64_t Count = Terms.valueOf(Bytes).value_or(0);
  Targets Destinations = Host.targetsOf(To);
  if (Count <= 0 || Terms.valueOf(Byte) != 0 || Destinations.size() != 1 ||
      Destinations[0].Offset)
    return havoc(To, Count, {.IsLost = true});
  int64_t Offset = offsetAt(Destinations[0].Address);
  Objects.write(objectAt(Destinations[0].Address),
                {Offset, Offset + Count, Terms.constant(Type::U64, 0), true});
}

void Heap::havoc(Term Pointer, int64_t Bytes, HostInput Description) {
  if (!Flow.isLive())
    return;
  Targets Destinations = Host.targetsOf(Pointer);
  if (Destinations.empty())
    return Unseen.havocMentioned(Pointer);
  for (const Target &To : Destinations) {
    ObjectId Id = objectAt(To.Address);
    const LinkedGlobal *G = Host.program().global(Id);
    if (Host.program().function(Id) || (G && G->IR->IsConstant))
      continue;
    if (G)
      Description.Name = G->name();
    else if (Id - Stack.top().FirstLocal < Stack.code().Locals.size())
      Description.Name = Stack.function().text(
          Stack.code().Locals[Id - Stack.top().FirstLocal].Name);
    Term Origin = Terms.input(Type::U64, Description);
    int64_t Offset = offsetAt(To.Address);
    if (Bytes > 0 && !To.Offset)
      Objects.write(Id, {Offset, Offset + Bytes, Origin, true});
    else if (Offset > 0)
      // A pointer to a member does not reach the members before it.
      Objects.write(Id, {Offset, addressOf(1) / 2, Origin, true});
    else
      Objects.havoc(Id, Origin);
  }
}

} // namespace smemlint
