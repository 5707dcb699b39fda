// A generated kernel with its launch, and its source text.

#ifndef SMEMLINT_TESTS_PROPERTY_KERNEL_H
#define SMEMLINT_TESTS_PROPERTY_KERNEL_H

#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>
#include <vector>

namespace smemlint::property {

/// Variables are written `$name`, so that they can be renamed.
struct Statement {
  /// A whole simple statement, or the head of an `if` or a `for`.
  std::string Text;
  std::vector<Statement> Body = {}, Else = {};

  bool isCompound() const { return !Text.ends_with(';'); }
};

struct SharedArray {
  std::string Name, Type;
  unsigned NumElements = 0;
  /// Where it is carved from dynamic memory, in ints; unset if it is static.
  std::optional<unsigned> CarvedAt;
};

/// Host code that launches a kernel, whose name is written `@`. The entry has
/// the free inputs `rows`, `cols` and `mode`.
struct Host {
  std::string Helpers, EntryBody;
};

struct Kernel {
  uint64_t Seed = 0;
  unsigned Blocks = 1, Width = 32, Height = 1, DynamicBytes = 0;
  /// The argument `n`; unset if the launcher gets it from an unknown caller.
  std::optional<int> Count;
  std::vector<SharedArray> Arrays;
  std::vector<Statement> Body;
  /// If set, it decides the launch, and the numbers above only suit the kernel.
  std::optional<Host> Caller;

  unsigned threads() const { return Width * Height; }
};

/// The same seed gives the same kernel.
Kernel generateKernel(uint64_t Seed);
Host generateHost(const Kernel &K);

/// The kernels that have one statement, or one branch or loop, fewer.
std::vector<Kernel> simplifications(const Kernel &Whole);

enum class Spelling {
  Plain,
  /// Other names, a word to a line, and statements moved into helpers.
  Disguised
};

/// Many kernels in one file, which costs far less than a file for each. The
/// text is both CUDA and, after the oracle's prelude, plain C++.
struct Batch {
  Batch(llvm::ArrayRef<Kernel> Kernels, Spelling How);

  size_t kernelAt(unsigned Line) const;

  std::string Text;
  std::vector<unsigned> FirstLines;
};

} // namespace smemlint::property

#endif
