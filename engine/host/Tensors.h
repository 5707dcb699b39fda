// The shapes of PyTorch's tensors.
//
// A tensor never changes, so what is known of it is kept here, and not in the
// memory that code which is not followed may write. The sizes of a tensor that
// an entry is given are free inputs, each made when it is first asked for.

#ifndef SMEMLINT_ENGINE_HOST_TENSORS_H
#define SMEMLINT_ENGINE_HOST_TENSORS_H

#include "engine/host/Heap.h"
#include <deque>

namespace smemlint {

class Tensors : HostPart {
public:
  Tensors(HostMachine &Host, Heap &Store) : HostPart(Host), Store(Store) {}

  /// Attributes.h describes the operations.
  Term evaluate(const ir::Node &N);

  /// Adds to the guards of \p Launch what ties the inputs of each tensor to
  /// each other, such as its number of elements to its sizes.
  void addFacts(HostLaunch &Launch);

private:
  struct Shape {
    /// That of its tensor, from which the inputs here take their own.
    HostInput Source;
    Term Rank;
    /// An input that is used only while the rank is not known.
    Term Count;
    /// By axis. While the rank is not known, the axes that count from the end
    /// are inputs of their own.
    std::map<int64_t, Term> Extents;
  };

  struct Tensor {
    Shape *Sizes = nullptr;
    Term ScalarType, IsContiguous, Data;
    HostInput Source;
  };

  /// Where a pointer into a list from Sizes leads.
  struct ListStart {
    Shape *Of;
    Term Axis;
  };

  Term ask(ir::TensorOperation What, const Tensor &Of, Term Operand);
  /// \p Answer for each tensor that \p Handle may be, as one choice.
  Term forEach(Term Handle, llvm::function_ref<Term(const Tensor &)> Answer);
  const Tensor &tensorAt(ObjectId Id);
  Shape &unknownShape(const HostInput &Source);
  Term newTensor(Shape &Sizes, Term ScalarType, Term IsContiguous);

  Term number(int64_t Value) { return Terms.constant(ir::Type::I64, Value); }
  std::optional<int64_t> rankOf(const Shape &S) {
    return Terms.valueOf(Host.narrowed(S.Rank));
  }
  std::optional<int64_t> fixedAxis(const Shape &S, Term Axis);
  Term extent(Shape &S, int64_t Axis);
  Term extent(Shape &S, Term Axis);
  /// Of the extents from \p First up to \p End.
  Term product(Shape &S, int64_t First, int64_t End);
  Term count(Shape &S);
  Term stride(const Tensor &Of, Term Axis);

  Term list(Shape &S);
  std::optional<ListStart> listAt(Term Address);
  /// The shape whose whole list this is, or null.
  Shape *shapeListed(Term Address, Term Length);
  Term element(Term Address, Term Index);
  Term sameSizes(llvm::ArrayRef<Term> Operands);
  Term make(llvm::ArrayRef<Term> Operands);
  void addFacts(Shape &S, llvm::ArrayRef<Term> Used,
                llvm::ArrayRef<Term> Passed, std::vector<Term> &To);

  Heap &Store;
  std::deque<Shape> Shapes;
  std::map<ObjectId, Tensor> ByHandle;
  llvm::DenseMap<ObjectId, Shape *> ByList;
};

} // namespace smemlint

#endif
