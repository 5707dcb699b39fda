#include "engine/host/HostMachine.h"

namespace smemlint {

using ir::Op;
using ir::Type;

Term HostMachine::value(const ir::Node &N, unsigned I) {
  Term Value = Flow.evalOperand(N, I);
  Type Ty = Stack.operand(N, I).Ty;
  return Value ? Value : Values.unset(Ty == Type::Void ? Type::I32 : Ty);
}

void HostMachine::name(Term Value, llvm::StringRef Name) {
  if (Name.empty() || !Value || Terms.valueOf(Value))
    return;
  for (const InputFact &Fact : Facts)
    if (Fact.Name == Name && Terms[Value].Ty != Type::Ptr)
      Flow.narrow(Paths.extend(Flow.path(), conditionOf(Terms, Fact, Value)));
  while (Terms[Value].Kind == Op::Cast)
    Value = Terms[Value].A;
  if (Terms[Value].Kind != Op::Input)
    return;
  HostInput &Input = Terms.inputOf(Value);
  if (!std::exchange(Input.IsNamedByVariable, true))
    Input.Name = Name.str();
}

void HostMachine::assume(Assumption::Kind What, const ir::Node &N) {
  if (!Assumed.has(What))
    Assumed.add(What, Stack.trail(N).place());
}

} // namespace smemlint
