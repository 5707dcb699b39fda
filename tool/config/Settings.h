// What both a configuration file and the command line can set.

#ifndef SMEMLINT_TOOL_CONFIG_SETTINGS_H
#define SMEMLINT_TOOL_CONFIG_SETTINGS_H

#include "checks/Checks.h"
#include "engine/analysis/Analysis.h"
#include "tool/config/CompilerFlags.h"
#include <map>

namespace smemlint {

/// The least severity that fails a run.
enum class FailLevel : uint8_t { Note, Warning, Error, Never };

struct Settings {
  /// The checks that were switched on or off by name.
  std::map<const Check *, bool> Switches;
  std::map<const Check *, Severity> Severities;
  std::vector<uint32_t> Archs;
  std::vector<VirtualArch> VirtualArchs;
  /// Templates with their arguments: "reduce<float, 256>".
  std::vector<std::string> Instantiations;
  CompilerFlags Compiler;
  std::optional<Dim3> AssumedBlock;
  std::vector<InputFact> Facts;
  std::optional<bool> Possible, FailOnUnanalysed;
  std::optional<FailLevel> FailOn;
  /// For a report, which profiles launches and has advice on by default.
  std::optional<bool> Reporting;

  /// Each takes a value as the user writes it.
  llvm::Error addChecks(llvm::StringRef Globs);
  llvm::Error addArchs(llvm::StringRef List);
  llvm::Error addAssumption(llvm::StringRef Text);
  llvm::Error addInstantiation(llvm::StringRef Text);
  llvm::Error setAssumedBlock(llvm::StringRef Shape);
  llvm::Error setFailOn(llvm::StringRef Level);

  /// Lets \p Stronger win wherever it says something.
  void overrideWith(const Settings &Stronger);

  bool isEnabled(const Check *One) const;
  bool wantsAdvice() const;
  bool fails(Severity Level) const;
};

/// The checks whose name matches \p Glob.
std::vector<const Check *> matchChecks(llvm::StringRef Glob);

/// Fails with a suggestion if there is no such check.
llvm::Expected<const Check *> parseCheck(llvm::StringRef Name);

} // namespace smemlint

#endif
