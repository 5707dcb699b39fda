// The control flow that the host explorer and the block executor share.
//
// A branch that is not decided splits the state; both arms run, and the states
// merge where control meets again. On the host a path is a condition on the
// inputs, and a merge makes `c ? a : b` terms. On the device a path is a set of
// threads, and a merge takes each thread's own value. Besides what Memory.h
// asks for, Derived supplies:
//
//   Value evalOp(const Node &)           every operation not handled here
//   Value unset(Type)                    a register that was never set
//   BranchOutcome split(Value, const Node &, Path &Taken, Path &NotTaken)
//   Chooser mergePaths(Path &Into, const Path &Other)
//   Value choose(const Chooser &, Value FromInto, Value FromOther)
//   void rejoin(Path &, const Path &Entry)     all that entered has come out
//   Value blur(Value)                    an unknown in place of a stale value
//   Value boolean(bool), Value unknownOrigin()
//   Object firstContents(ObjectId)
//
// A default-constructed Value converts to false, and means "none".

#ifndef SMEMLINT_ENGINE_INTERP_INTERPRETER_H
#define SMEMLINT_ENGINE_INTERP_INTERPRETER_H

#include "engine/interp/Memory.h"
#include "engine/link/Program.h"
#include "llvm/ADT/DenseSet.h"

namespace smemlint {

enum class BranchOutcome : uint8_t { Taken, NotTaken, Both };

/// Deeper calls are not followed, which also ends recursion.
constexpr unsigned MaxCallDepth = 48;

template <typename Derived, typename Value, typename Path> class Interpreter {
  friend Derived;

  using Object = typename Memory<Value>::Object;
  using Cell = typename Contents<Value>::Cell;

  struct State {
    bool IsLive = false;
    Path Where;
    /// Those of the running function.
    std::vector<Value> Registers;
    Memory<Value> Objects;
  };

  struct Frame {
    const LinkedFunction *Fn;
    const FunctionFacts *Facts;
    const Frame *Caller;
    /// The caller's Call node.
    const ir::Node *Call;
    unsigned Depth;
    ObjectId FirstLocal;
    /// By label: the states that jumped there, merged, and how many they were.
    std::vector<std::pair<State, unsigned>> Arrivals;
  };

  /// Where a construct was entered.
  struct Entry {
    Path Where;
    unsigned Departures;
  };

  explicit Interpreter(const Program &Linked) : Linked(Linked) {}

  Derived &derived() { return static_cast<Derived &>(*this); }
  const LinkedFunction &function() const { return *Top->Fn; }
  const ir::Node &operand(const ir::Node &N, unsigned I) const {
    return Top->Fn->IR->operand(N, I);
  }
  Value evalOperand(const ir::Node &N, unsigned I) {
    return eval(operand(N, I));
  }
  llvm::SmallVector<Value, 4> evalOperands(const ir::Node &N) {
    llvm::SmallVector<Value, 4> Values;
    for (unsigned I = 0; I < N.NumOperands; ++I)
      Values.push_back(evalOperand(N, I));
    return Values;
  }

  Value eval(const ir::Node &N) {
    if (!Now.IsLive)
      return {};
    ++Steps;
    switch (N.Kind) {
    case ir::Op::Get: {
      Value &Held = Now.Registers[N.Imm];
      if (!Held)
        Held = derived().unset(N.Ty);
      return Held;
    }
    case ir::Op::Declare:
      Now.Registers[N.Imm] = Value();
      return {};
    case ir::Op::Seq:
      return evalSeq(N);
    case ir::Op::If:
      return evalIf(N);
    case ir::Op::And:
    case ir::Op::Or:
      return evalLogical(N);
    case ir::Op::Jump: {
      auto &[Arrived, Count] = Top->Arrivals[N.Imm];
      join(Arrived, take());
      ++Count;
      ++Departures;
      return {};
    }
    case ir::Op::Label:
      return {};
    default:
      return derived().evalOp(N);
    }
  }

  Value evalSeq(const ir::Node &N) {
    Value Last;
    std::optional<Entry> Start;
    const ir::Function &F = *function().IR;
    llvm::ArrayRef<ir::NodeId> Operands = F.operands(N);
    if (F.NumLabels && llvm::any_of(Operands, [&](ir::NodeId Id) {
          return F.Nodes[Id].Kind == ir::Op::Label;
        }))
      Start = enter();
    for (ir::NodeId Id : Operands) {
      const ir::Node &Operand = F.Nodes[Id];
      if (Operand.Kind != ir::Op::Label) {
        Last = eval(Operand);
        continue;
      }
      auto &[Arrived, Count] = Top->Arrivals[Operand.Imm];
      if (!Count)
        continue;
      join(Now, std::exchange(Arrived, State()));
      Departures -= std::exchange(Count, 0);
      // Later cases of a switch still hold departures, so this waits for them.
      leave(*Start);
    }
    return Last;
  }

  /// Runs an arm, and drops the registers that only it uses.
  Value evalArm(const ir::Node &Arm) {
    Value Result = eval(Arm);
    if (Now.IsLive)
      for (uint32_t Register : Top->Facts->privateTo(Arm))
        Now.Registers[Register] = Value();
    return Result;
  }

  Value evalIf(const ir::Node &N) {
    Entry Start = enter();
    State Other = branch(operand(N, 0));
    if (!Other.IsLive)
      return evalArm(operand(N, 1));
    Value Then = evalArm(operand(N, 1)), Else;
    std::swap(Now, Other);
    if (N.NumOperands > 2)
      Else = evalArm(operand(N, 2));
    if (N.Ty == ir::Type::Void)
      Then = Else = Value();
    join(Other, take(), &Then, Else);
    Now = std::move(Other);
    leave(Start);
    return Then;
  }

  Value evalLogical(const ir::Node &N) {
    Entry Start = enter();
    State Other = branch(N);
    Value Result = derived().boolean(true);
    join(Now, std::move(Other), &Result, derived().boolean(false));
    leave(Start);
    return Result;
  }

  /// Leaves Now where \p Condition holds, and returns where it does not.
  State branch(const ir::Node &Condition) {
    if (Condition.Kind == ir::Op::Not) {
      State Other = branch(operand(Condition, 0));
      std::swap(Now, Other);
      return Other;
    }
    if (Condition.Kind == ir::Op::And) {
      State Failed = branch(operand(Condition, 0));
      join(Failed, branch(operand(Condition, 1)));
      return Failed;
    }
    if (Condition.Kind == ir::Op::Or) {
      State Held = branch(operand(Condition, 0));
      std::swap(Now, Held);
      State Failed = branch(operand(Condition, 1));
      join(Now, std::move(Held));
      return Failed;
    }
    Value Tested = eval(Condition);
    State Other;
    if (!Now.IsLive)
      return Other;
    switch (derived().split(Tested, Condition, Now.Where, Other.Where)) {
    case BranchOutcome::Taken:
      break;
    case BranchOutcome::NotTaken:
      Other = take();
      break;
    case BranchOutcome::Both:
      Other.IsLive = true;
      Other.Registers = Now.Registers;
      Other.Objects = Now.Objects;
      break;
    }
    return Other;
  }

  State take() {
    State Taken = std::move(Now);
    Now.IsLive = false;
    return Taken;
  }

  Entry enter() const { return {Now.Where, Departures}; }
  void leave(const Entry &Start) {
    if (Now.IsLive && Departures == Start.Departures)
      derived().rejoin(Now.Where, Start.Where);
  }

  /// Merges \p Other into \p Into, and \p OtherResult into \p Result.
  void join(State &Into, State Other, Value *Result = nullptr,
            const Value &OtherResult = Value()) {
    if (!Other.IsLive)
      return;
    if (!Into.IsLive) {
      Into = std::move(Other);
      if (Result)
        *Result = OtherResult;
      return;
    }
    auto Chooser = derived().mergePaths(Into.Where, Other.Where);
    auto Choose = [&](const Value &A, const Value &B) {
      ++Steps;
      return derived().choose(Chooser, A, B);
    };
    auto Merge = [&](Value &A, const Value &B) {
      if (B && !(A == B))
        A = A ? Choose(A, B) : B;
    };
    if (Result)
      Merge(*Result, OtherResult);
    for (size_t I = 0; I < Into.Registers.size(); ++I)
      Merge(Into.Registers[I], Other.Registers[I]);
    mergeObjects(Into.Objects, Other.Objects, Choose);
  }

  template <typename Chooser>
  void mergeObjects(Memory<Value> &Into, const Memory<Value> &Other,
                    Chooser Choose) {
    if (Into.isSameAs(Other))
      return;
    const Memory<Value> Before = Into;
    auto MergeOne = [&](ObjectId Id, Object A, Object B) {
      // A local that only one side wrote is not read on the other.
      if (isLocalObject(Id) && (!A || !B)) {
        if (B)
          Into.slot(Id) = B;
        return;
      }
      A = A ? A : derived().firstContents(Id);
      B = B ? B : derived().firstContents(Id);
      Steps += A->cells().size();
      Into.slot(Id) = Contents<Value>::merge(derived(), *A, *B, Choose);
    };
    auto As = Before.entries(), Bs = Other.entries();
    for (auto A = As.begin(), B = Bs.begin(); A != As.end() || B != Bs.end();) {
      if (B == Bs.end() || (A != As.end() && A->first < B->first)) {
        MergeOne(A->first, A->second, nullptr);
        ++A;
      } else if (A == As.end() || B->first < A->first) {
        MergeOne(B->first, nullptr, B->second);
        ++B;
      } else {
        if (A->second != B->second)
          MergeOne(A->first, A->second, B->second);
        ++A, ++B;
      }
    }
  }

  /// Runs the body of \p Callee. \p Call is null for the outermost function.
  Value call(const LinkedFunction &Callee, llvm::ArrayRef<Value> Arguments,
             const ir::Node *Call) {
    const ir::Function &F = *Callee.IR;
    Frame Inner{&Callee, &Callee.facts(),          Top,
                Call,    Top ? Top->Depth + 1 : 0, NextLocal};
    Inner.Arrivals.resize(F.NumLabels);
    NextLocal += F.Locals.size();
    std::vector<Value> Saved(
        std::max<size_t>(F.NumRegisters, Arguments.size()));
    llvm::copy(Arguments, Saved.begin());
    std::swap(Saved, Now.Registers);
    Frame *Outer = std::exchange(Top, &Inner);
    eval(F.Nodes[F.Body]);
    Top = Outer;

    Value Result;
    if (Now.IsLive) {
      if (F.Result != ir::Type::Void)
        Result = Now.Registers[F.ResultRegister];
      Now.Registers = std::move(Saved);
      Now.Objects.release(Inner.FirstLocal, NextLocal);
    }
    NextLocal = Inner.FirstLocal;
    return Result;
  }

  /// How many running calls are of \p Fn.
  unsigned activations(const LinkedFunction &Fn) const {
    unsigned Count = 0;
    for (const Frame *F = Top; F; F = F->Caller)
      Count += F->Fn == &Fn;
    return Count;
  }

  Object contents(ObjectId Id) {
    Contents<Value> *Found = Now.Objects.find(Id);
    return Found ? Object(Found) : derived().firstContents(Id);
  }

  void writeCell(ObjectId Id, Cell New) {
    Object &Slot = Now.Objects.slot(Id);
    if (!Slot)
      Slot = derived().firstContents(Id);
    if (Slot->UseCount() > 1)
      Slot = new Contents<Value>(*Slot);
    Slot->write(derived(), std::move(New));
  }

  void copyCells(int64_t To, int64_t From, int64_t Bytes) {
    int64_t Begin = offsetAt(From), Shift = offsetAt(To) - Begin;
    for (Cell &C :
         contents(objectAt(From))->slice(derived(), Begin, Begin + Bytes))
      writeCell(objectAt(To),
                {C.Begin + Shift, C.End + Shift, C.Held, C.IsOrigin});
  }

  /// Notes an object that one store walks through, trip by trip.
  void noteSweep(const ir::Node &Store, int64_t Address) {
    int64_t Last = std::exchange(LastStoredAt[&Store], Address);
    if (Last != Address && objectAt(Last) == objectAt(Address))
      Swept.insert(objectAt(Address));
  }

  /// Forgets the memory that trips of a loop would change, judging by what the
  /// last trip did to \p Before.
  void blurChanges(const Memory<Value> &Before) {
    const Memory<Value> After = Now.Objects;
    for (const auto &[Id, New] : After.entries()) {
      Contents<Value> *Old = Before.find(Id);
      if (Old == New.get())
        continue;
      if (!Old || Swept.contains(Id)) {
        Now.Objects.slot(Id) = new Contents<Value>(derived().unknownOrigin());
        continue;
      }
      Now.Objects.slot(Id) = Contents<Value>::merge(
          derived(), *New, *Old,
          [&](const Value &A, const Value &) { return derived().blur(A); });
    }
  }

  /// Stands in for all the trips of a loop that are still to come.
  void blurLoop(const LoopFacts &Facts, const Memory<Value> &Before) {
    for (uint32_t Register : Facts.Assigned)
      if (Value &Held = Now.Registers[Register])
        Held = derived().blur(Held);
    blurChanges(Before);
  }

  const Program &Linked;
  State Now;
  Frame *Top = nullptr;
  /// The unit of every budget: operations run and values merged.
  uint64_t Steps = 0;
  /// Paths that left a construct other than through its end.
  unsigned Departures = 0;
  ObjectId NextLocal = FirstLocalObject;
  llvm::DenseMap<const ir::Node *, int64_t> LastStoredAt;
  llvm::DenseSet<ObjectId> Swept;
};

} // namespace smemlint

#endif
