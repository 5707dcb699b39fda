// The functions that an interpreter is in the middle of.

#ifndef SMEMLINT_ENGINE_INTERP_CALLSTACK_H
#define SMEMLINT_ENGINE_INTERP_CALLSTACK_H

#include "engine/link/Trail.h"

namespace smemlint {

/// Deeper calls are not followed, which also ends recursion.
constexpr unsigned MaxCallDepth = 48;

class CallStack {
public:
  struct Frame {
    const LinkedFunction *Fn;
    const FunctionFacts *Facts;
    /// The caller's Call node; null for the outermost function.
    const ir::Node *Call;
    /// Its local objects are numbered from here.
    ObjectId FirstLocal;
    /// Stands for the calls that led to it.
    uint64_t Key;
  };

  void push(const LinkedFunction &Fn, const ir::Node *Call) {
    Frames.push_back(
        {&Fn, &Fn.facts(), Call, NextLocal, Call ? keyOf(*Call) : 0});
    NextLocal += Fn.IR->Locals.size();
    SMEMLINT_ASSERT(NextLocal < FirstOpenObject);
    Code = Fn.IR;
  }
  void pop() {
    NextLocal = Frames.pop_back_val().FirstLocal;
    Code = Frames.empty() ? nullptr : function().IR;
  }
  /// An object that outlives the next function called: an argument of a kernel.
  ObjectId newLocal() { return NextLocal++; }

  /// Outermost first.
  llvm::ArrayRef<Frame> frames() const { return Frames; }
  const Frame &top() const { return Frames.back(); }
  bool isFull() const { return Frames.size() > MaxCallDepth; }
  /// How many running calls are of \p Fn.
  unsigned activations(const LinkedFunction &Fn) const {
    return llvm::count_if(Frames, [&](const Frame &F) { return F.Fn == &Fn; });
  }

  // These are about the running function and its nodes.
  const LinkedFunction &function() const { return *top().Fn; }
  const ir::Function &code() const { return *Code; }
  const FunctionFacts &facts() const { return *top().Facts; }
  const ir::Node &operand(const ir::Node &N, unsigned I) const {
    return Code->operand(N, I);
  }
  /// The same for \p N on this call path in any run, and 63 bits wide.
  uint64_t keyOf(const ir::Node &N) const {
    uint64_t Mixed = (top().Key ^ uint64_t(&N)) * 0x9e3779b97f4a7c15;
    return (Mixed ^ Mixed >> 32) * 0xd6e8feb86659fd93 >> 1;
  }
  Place place(const ir::Node &N) const { return function().place(N); }
  llvm::StringRef text(const ir::Node &N) const {
    return function().text(N.Text);
  }
  int64_t addressOfLocal(const ir::Node &Local) const {
    return addressOf(top().FirstLocal + Local.localIndex());
  }
  const LinkedGlobal &global(const ir::Node &Global) const {
    return *function().Unit->Globals[Global.globalIndex()];
  }
  const LinkedFunction &function(const ir::Node &Function) const {
    return *function().Unit->Functions[Function.functionIndex()];
  }

  Trail trail(const ir::Node &N) const {
    Trail Way;
    const ir::Node *At = &N;
    for (const Frame &F : llvm::reverse(Frames)) {
      Way.Steps.push_back({F.Fn->place(*At), F.Fn});
      At = F.Call;
    }
    return Way;
  }

private:
  llvm::SmallVector<Frame, 16> Frames;
  const ir::Function *Code = nullptr;
  ObjectId NextLocal = FirstLocalObject;
};

} // namespace smemlint

#endif
