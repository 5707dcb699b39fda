// The inputs of one thread of a kernel, and which of them a term is made of.

#ifndef SMEMLINT_ENGINE_SEARCH_KERNELINPUTS_H
#define SMEMLINT_ENGINE_SEARCH_KERNELINPUTS_H

#include "engine/host/Exploration.h"

namespace smemlint {

class KernelInputs {
public:
  /// Kinds of input, as bits.
  enum Kind : uint8_t {
    OfLaunch = 1,
    OfThread = 2,
    OfBlock = 4,
    Data = 8,
    /// A value that a loop changes, after the trips that were followed.
    Widened = 16
  };

  /// The inputs that \p Terms has so far are the launch's.
  KernelInputs(const HostLaunch &Launch, TermPool &Terms);

  Term special(ir::SpecialRegister Which);
  const std::array<Term, 3> &blockIndex() const { return Block; }
  std::vector<Term> inRange();

  uint8_t kindsIn(Term T);
  uint8_t kindsIn(llvm::ArrayRef<Term> Some);

  /// \p T as thread \p ThreadX of the second or else the last block has it,
  /// with 0 for all data. The result is made of the launch's inputs alone.
  enum class InBlock : uint8_t { Second, Last };
  Term specialize(Term T, uint32_t ThreadX, InBlock Which);

private:
  Term substitute(Term T, llvm::DenseMap<uint32_t, Term> &Known);

  const HostLaunch &Launch;
  TermPool &Terms;
  const uint32_t FirstOwn;
  std::array<Term, 3> Thread, Block;
  /// By term.
  std::vector<uint8_t> Kinds = {0};
  llvm::SmallDenseMap<unsigned, llvm::DenseMap<uint32_t, Term>> Specialized;
};

} // namespace smemlint

#endif
