#include "engine/host/KernelsAhead.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace smemlint {

using ir::Node;
using ir::Op;

/// The first node of the tree under \p Root. Nodes are in the order of the
/// source, and each comes after its operands.
static const Node *firstUnder(const ir::Function &F, const Node &Root) {
  return Root.NumOperands ? firstUnder(F, F.operand(Root, 0)) : &Root;
}

/// The nodes from \p From on, and the whole of any loop, launch or call that is
/// not yet over there.
static llvm::ArrayRef<Node> restOf(const ir::Function &F, const Node *From) {
  const Node *End = F.Nodes.data() + F.Nodes.size();
  for (const Node &Later : llvm::ArrayRef(From, End))
    if (llvm::is_contained({Op::Loop, Op::Launch, Op::Call}, Later.Kind))
      From = std::min(From, firstUnder(F, Later));
  return {From, End};
}

std::vector<const LinkedFunction *> kernelsAhead(const CallStack &Stack,
                                                 const Node &Next) {
  llvm::SetVector<const LinkedFunction *> Named;
  auto Scan = [&](const LinkedFunction &Fn, llvm::ArrayRef<Node> Nodes) {
    for (const Node &N : Nodes) {
      if (N.Kind == Op::Function)
        Named.insert(Fn.Unit->Functions[N.functionIndex()]->Original);
      if (N.Kind != Op::Global)
        continue;
      const LinkedGlobal &Table = *Fn.Unit->Globals[N.globalIndex()];
      for (const ir::InitialValue &Entry : Table.IR->Initial)
        if (Entry.Kind == Op::Function)
          Named.insert(Table.Unit->Functions[Entry.Value]->Original);
    }
  };
  const Node *From = firstUnder(Stack.code(), Next);
  for (const CallStack::Frame &F : llvm::reverse(Stack.frames())) {
    Scan(*F.Fn, restOf(*F.Fn->IR, From));
    // The call itself is running, and its callee has just been scanned.
    From = F.Call ? F.Call + 1 : nullptr;
  }
  std::vector<const LinkedFunction *> Kernels;
  for (size_t I = 0; I < Named.size(); ++I) {
    const LinkedFunction &Fn = *Named[I];
    if (Fn.IR->IsKernel)
      Kernels.push_back(&Fn);
    else
      Scan(Fn, Fn.IR->Nodes);
  }
  return Kernels;
}

} // namespace smemlint
