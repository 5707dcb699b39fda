// Turns what a kernel's explorer meets into KernelConditions.

#ifndef SMEMLINT_ENGINE_SEARCH_GOALRECORDER_H
#define SMEMLINT_ENGINE_SEARCH_GOALRECORDER_H

#include "engine/host/HostMachine.h"
#include "engine/search/KernelConditions.h"
#include "engine/search/Multiples.h"

namespace smemlint {

/// Each note is about the running path.
class GoalRecorder : HostPart {
public:
  GoalRecorder(HostMachine &Host, KernelInputs &Inputs, const LoopNest &Loops)
      : HostPart(Host), Inputs(Inputs), Loops(Loops), Divisors(Terms, Inputs) {}

  /// \p AlignBytes is what the access demands of \p Pointer.
  void noteAccess(const ir::Node &N, Term Pointer, uint32_t AlignBytes);
  void noteSync(const ir::Node &N);
  /// An assertion fails, or a trap is reached.
  void noteFailure();
  /// The inputs from \p First on stand for what \p Loop computes later.
  void noteLateValues(const ir::Node &Loop, uint32_t First);
  Multiples &multiples() { return Divisors; }
  /// How many shared accesses and synchronisations were met so far.
  size_t sitesMet() const { return SitesMet; }

  KernelConditions finish();

private:
  void addWay(const ir::Node &N, Term When);
  void noteBypasses();
  std::set<Term> launchInputsOf(llvm::ArrayRef<Term> Roots);

  KernelInputs &Inputs;
  const LoopNest &Loops;
  Multiples Divisors;
  KernelConditions Found;
  /// By site and loop: the position in Found.Goals.
  llvm::DenseMap<std::pair<uint64_t, LoopSet>, size_t> Positions;
  /// The barriers since the last shared access: their depths and conditions.
  std::vector<std::pair<unsigned, std::vector<Term>>> Barriers;
  std::set<std::pair<Term, uint32_t>> SharedOffsets;
  size_t SitesMet = 0;
};

} // namespace smemlint

#endif
