// Makes the host's unknown values, and what Interpreter asks for.

#ifndef SMEMLINT_ENGINE_HOST_HOSTVALUES_H
#define SMEMLINT_ENGINE_HOST_HOSTVALUES_H

#include "engine/host/Term.h"
#include "engine/interp/Memory.h"
#include "engine/interp/StepCounter.h"
#include "engine/link/Program.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace smemlint {

class HostValues {
public:
  using Value = Term;
  using Object = Memory<Term>::Object;

  HostValues(const Program &Linked, TermPool &Terms, StepCounter &Steps,
             bool StartsAtMain)
      : Linked(Linked), Terms(Terms), Steps(Steps), StartsAtMain(StartsAtMain) {
  }

  /// A new input. A pointer is null, or points to an object of its own.
  Term unknown(ir::Type Ty, HostInput Description);
  /// The same unknown each time for the same \p Key.
  Term pureResult(std::vector<uint64_t> Key, ir::Type Ty,
                  HostInput Description);
  /// The address of a new object, whose contents are lost.
  Term allocate();
  /// Whether \p Id came from a lost pointer, and so may be another object.
  bool mayBeAlias(ObjectId Id) const { return Aliases.contains(Id); }

  // Interpreter.h, ObjectStore.h and Memory.h describe these.
  Term unset(ir::Type Ty) { return unknown(Ty, {.IsLost = true}); }
  Term boolean(bool Holds) { return Terms.boolean(Holds); }
  Term widen(Term Stale) { return unset(Terms[Stale].Ty); }
  static bool outlastsArray(Term) { return false; }
  Term unknownOrigin() { return Terms.lost(ir::Type::U64); }
  Object firstContents(ObjectId Id);
  Term advance(Term Origin, int64_t Bytes);
  Term readOrigin(Term Origin, ir::Type Ty);
  Term extract(Term Whole, unsigned FirstByte, unsigned Bytes);
  Term concatenate(Term Low, unsigned LowBytes, Term High);
  Term retype(Term Bits, ir::Type Ty);
  ir::Type typeOf(Term T, unsigned) const { return Terms[T].Ty; }

private:
  Object initialContents(const LinkedGlobal &G);

  const Program &Linked;
  TermPool &Terms;
  StepCounter &Steps;
  const bool StartsAtMain;

  ObjectId NextOpenObject = FirstOpenObject;
  /// Those whose unknown contents the program gave them, and so are no input.
  llvm::DenseSet<ObjectId> LostObjects;
  llvm::DenseSet<ObjectId> Aliases;
  llvm::DenseMap<ObjectId, Object> FirstContents;
  llvm::DenseMap<std::pair<uint32_t, unsigned>, Term> ReadFromOrigin;
  std::map<std::vector<uint64_t>, Term> PureResults;
};

} // namespace smemlint

#endif
