// Host code, run on all inputs at once by the shared interpreter.

#ifndef SMEMLINT_ENGINE_HOST_HOSTMACHINE_H
#define SMEMLINT_ENGINE_HOST_HOSTMACHINE_H

#include "engine/host/Exploration.h"
#include "engine/host/PathConditions.h"

namespace smemlint {

using HostFlow = Interpreter<HostValues, PathConditions>;

/// Puts the interpreter together, for the classes that run operations.
class HostMachine {
public:
  HostMachine(const Program &Linked, const LinkedFunction &Entry,
              llvm::ArrayRef<InputFact> Facts, TermPool &Terms,
              OperationRunner<Term> &Operations)
      : Linked(Linked), StartsAtMain(Entry.IR->IsMain), Facts(Facts),
        Terms(Terms), Start(Entry), Values(Linked, Terms, Steps, Start),
        Paths(Terms, Values, Steps),
        Flow(Values, Paths, Operations, Stack, Steps, 0) {}

  const Program &program() const { return Linked; }
  /// Only then is all that ran before the present code known.
  bool startsAtMain() const { return StartsAtMain; }
  EntryState &start() { return Start; }
  PathConditions &paths() { return Paths; }

  /// An object that outlives the first function called.
  ObjectId newLocal() { return Stack.newLocal(); }

  /// Evaluates an operand, which is unknown if it has no value.
  Term value(const ir::Node &N, unsigned I);
  /// A variable called \p Name holds \p Value: the user's facts about that name
  /// hold from here on, and an input takes the name for use in messages.
  void name(Term Value, llvm::StringRef Name);

  // These are about the running path.
  std::vector<Term> guards() const { return Paths.conditionsOf(Flow.path()); }
  Targets targetsOf(Term Pointer) {
    return Paths.targetsOf(Flow.path(), Pointer);
  }
  /// \p Value, or the constant that the path's conditions plainly make it.
  Term narrowed(Term Value) { return Paths.narrowed(Flow.path(), Value); }
  /// Null unless the program fixes \p Pointer, at a function.
  const LinkedFunction *functionAt(Term Pointer) const {
    return Linked.function(objectAt(Terms.valueOf(Pointer).value_or(0)));
  }

  /// It holds for every launch from here on. Only its first place is kept.
  void assume(Assumption::Kind What, const ir::Node &N);
  const Assumptions &assumed() const { return Assumed; }

private:
  friend class HostPart;

  const Program &Linked;
  const bool StartsAtMain;
  llvm::ArrayRef<InputFact> Facts;
  TermPool &Terms;
  CallStack Stack;
  StepCounter Steps;
  EntryState Start;
  HostValues Values;
  PathConditions Paths;
  HostFlow Flow;
  Assumptions Assumed;
};

/// The base of the classes that run operations, with short names for the parts
/// of the machine.
class HostPart {
protected:
  explicit HostPart(HostMachine &Host)
      : Host(Host), Terms(Host.Terms), Values(Host.Values), Flow(Host.Flow),
        Objects(Flow.objects()), Stack(Host.Stack), Steps(Host.Steps) {}

  HostMachine &Host;
  TermPool &Terms;
  HostValues &Values;
  HostFlow &Flow;
  ObjectStore<HostValues> &Objects;
  const CallStack &Stack;
  StepCounter &Steps;
};

} // namespace smemlint

#endif
