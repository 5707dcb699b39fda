// The record of what the engine assumed.
//
// Whenever the engine does anything but exactly what the program does, it says
// so here. Whether a finding is definite, whether a kernel was analysed fully,
// and the notes that explain both, are all derived from this record.

#ifndef SMEMLINT_ENGINE_ASSUMPTIONS_ASSUMPTIONS_H
#define SMEMLINT_ENGINE_ASSUMPTIONS_ASSUMPTIONS_H

#include "engine/link/Place.h"
#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/StringRef.h"

namespace smemlint {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// When an assumption keeps its kernel from being analysed fully.
enum class Gap : uint8_t {
  /// Every kernel is analysed that way, or it can only make a finding possible.
  Never,
  Always,
  /// If the kernel touches dynamic shared memory.
  IfDynamic,
  /// If no other launch or instantiation of the kernel was run.
  IfNeverRun,
  /// If no other launch or instantiation of the kernel ran the same line.
  IfNeverReached
};

/// What an assumption may have got wrong, and what a fault may rest on.
enum class Aspect : uint16_t {
  Nothing = 0,
  /// Whatever the host's known guards admit can really happen.
  Guards = 1 << 0,
  /// The host lets this very size reach the launch.
  Admission = 1 << 1,
  /// Every call of cudaFuncSetAttribute was seen.
  OptInCalls = 1 << 2,
  /// The launch gives no more dynamic memory than it seems to.
  DynamicSize = 1 << 3,
  BlockShape = 1 << 4,
  /// Every shared access was run, at its true address.
  Accesses = 1 << 5,
  /// Every write was run before the reads that come after it on a GPU.
  Writes = 1 << 6,
  /// The function that exploration started from is ever called.
  Entry = 1 << 7,
  /// The program makes this launch. Every fault rests on that.
  Launch = 1 << 8,
  LLVM_MARK_AS_BITMASK_ENUM(Launch)
};

struct Assumption {
  enum Kind : uint8_t {
#define ASSUMPTION(Name, ...) Name,
#include "engine/assumptions/Assumptions.def"
  };

  Kind What;
  Place Where;
  /// For the kinds whose text has a blank: a function's name, an instruction.
  std::string Detail;

  Gap gap() const;
  bool affects(Aspect Any) const;
  /// The sentence that the user reads.
  std::string text() const;

  bool operator==(const Assumption &) const = default;
};

/// In the order that they were made, and none twice.
class Assumptions {
public:
  void add(Assumption::Kind What, Place Where, llvm::StringRef Detail = "");
  void add(const Assumption &One) { add(One.What, One.Where, One.Detail); }
  void append(const Assumptions &More);

  bool has(Assumption::Kind What) const { return Kinds >> What & 1; }
  bool affects(Aspect Any) const;

  bool empty() const { return Made.empty(); }
  auto begin() const { return Made.begin(); }
  auto end() const { return Made.end(); }

private:
  std::vector<Assumption> Made;
  /// A bit for each kind in Made.
  uint64_t Kinds = 0;
};

} // namespace smemlint

#endif
