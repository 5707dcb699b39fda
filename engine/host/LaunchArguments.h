// Reads what a launch hands to its kernel: the arguments, field by field, and
// what the host has stored in the kernel's symbols.

#ifndef SMEMLINT_ENGINE_HOST_LAUNCHARGUMENTS_H
#define SMEMLINT_ENGINE_HOST_LAUNCHARGUMENTS_H

#include "engine/host/Heap.h"

namespace smemlint {

class LaunchArguments : HostPart {
public:
  LaunchArguments(HostMachine &Host, Heap &Store)
      : HostPart(Host), Store(Store) {}

  /// If \p AreInArray, \p Passed is only the address of an array of their
  /// addresses.
  std::vector<HostArgument> read(const LinkedFunction &Kernel,
                                 llvm::ArrayRef<Term> Passed, bool AreInArray);

private:
  HostArgument readFields(int64_t Address, int64_t Bytes, LinkedLayout Members,
                          llvm::function_ref<bool(Term Origin)> HoldsValue);
  HostArgument readAggregate(const LinkedFunction &Kernel,
                             const ir::Param &Param, Term Address);
  HostArgument readSymbol(const LinkedGlobal &Symbol);

  Heap &Store;
};

} // namespace smemlint

#endif
