// What a check is to the engine. The checks themselves are in checks/.

#ifndef SMEMLINT_ENGINE_CHECK_CHECK_H
#define SMEMLINT_ENGINE_CHECK_CHECK_H

#include "engine/finding/Finding.h"
#include "llvm/ADT/StringRef.h"
#include <memory>

namespace smemlint {

class Listeners;
struct CheckResults;
struct Evidence;
struct TraceableLaunch;
struct TracedBlock;

/// One root fault gives one finding. So a check says which faults of other
/// checks explain its own, and then only those are reported.
struct YieldsTo {
  enum Scope : uint8_t {
    /// A sure fault anywhere in the same run of a block.
    InBlock,
    /// A sure fault on the same shared variable.
    OnVariable,
    /// A fault that involves its first access.
    AtAccess,
    /// A fault between the same two pieces of shared memory.
    BetweenPieces,
    /// A finding at the same place, from any launch or scenario.
    AtPlace,
    /// The same, but of two possible findings the first one found is kept.
    AtPlaceIfDefinite
  };

  FaultKind Kind;
  Scope Where;
};

/// A check has no state, since all threads share it. It overrides the hooks
/// that it needs.
class Check {
public:
  /// Nothing has a default, so that a new check cannot forget to say it.
  Check(llvm::StringRef Name, llvm::StringRef Summary, Severity Level,
        FaultKind Kind, GpuEvidence Proof, FixKind Cure,
        std::vector<YieldsTo> Precedence)
      : Name(Name), Summary(Summary), Level(Level), Kind(Kind), Proof(Proof),
        Cure(Cure), Precedence(std::move(Precedence)) {}
  virtual ~Check() = default;

  /// Its page is docs/checks/NAME.md.
  const llvm::StringRef Name;
  /// One line, with no full stop.
  const llvm::StringRef Summary;
  /// Of its definite findings.
  const Severity Level;
  const FaultKind Kind;
  const GpuEvidence Proof;
  const FixKind Cure;
  const std::vector<YieldsTo> Precedence;

  /// Sees each grid and block that the host may compute, valid or not.
  virtual void checkShape(const Evidence &, CheckResults &) const {}
  /// Sees each scenario of a valid launch, before any block of it runs.
  virtual void checkLaunch(const Evidence &, CheckResults &) const {}
  /// Adds the listeners that checkBlock needs, before a block runs.
  virtual void listen(Listeners &) const {}
  /// Sees each block after it has run.
  virtual void checkBlock(const Evidence &, CheckResults &) const {}

  // These run only if the user asks for advice, on a budget of their own.
  virtual void adviseLaunch(const TraceableLaunch &,
                            std::vector<Finding> &) const {}
  virtual void adviseBlock(const TracedBlock &, std::vector<Finding> &) const {}
};

using CheckList = llvm::ArrayRef<const Check *>;

} // namespace smemlint

#endif
