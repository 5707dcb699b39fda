// The findings of a version 2 baseline, which knows each fault behind them.

#ifndef SMEMLINT_TOOL_GATE_KNOWNFAULTS_H
#define SMEMLINT_TOOL_GATE_KNOWNFAULTS_H

#include "tool/gate/FaultPrints.h"
#include "llvm/Support/JSON.h"

namespace smemlint {

class KnownFaults {
public:
  static llvm::json::Array record(llvm::ArrayRef<Finding> Findings,
                                  llvm::StringRef Root, SourceFiles &Sources);
  static llvm::Expected<KnownFaults> parse(const llvm::json::Array &Entries);

  /// Removes the occurrences whose faults are all known, and the findings that
  /// have no other. Each entry is used up by one fault.
  void hide(std::vector<Finding> &Findings, llvm::StringRef Root,
            SourceFiles &Sources);

private:
  struct Entry {
    std::string Context;
    bool IsPossible;
  };

  bool take(const FaultPrint &Fault, bool NeedsSameContext);

  /// By FaultPrint::Identity.
  llvm::StringMap<std::vector<Entry>> Entries;
};

} // namespace smemlint

#endif
