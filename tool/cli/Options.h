// A table-driven command line. LLVM's own keeps its options in globals, where
// they would mix with the thousands that libLLVM registers.

#ifndef SMEMLINT_TOOL_CLI_OPTIONS_H
#define SMEMLINT_TOOL_CLI_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace smemlint {

struct Option {
  /// "-j" or "--format".
  llvm::StringRef Name;
  /// What the help calls its value; empty for a switch.
  llvm::StringRef Value;
  llvm::StringRef Help;
  std::function<llvm::Error(llvm::StringRef Value)> Apply;
};

/// An option that sets \p Target, a bool or an optional one, to true.
template <typename T>
Option switchOption(llvm::StringRef Name, llvm::StringRef Help, T &Target) {
  return {Name, "", Help, [&Target](llvm::StringRef) {
            Target = true;
            return llvm::Error::success();
          }};
}

Option textOption(llvm::StringRef Name, llvm::StringRef Value,
                  llvm::StringRef Help, std::string &Target);

/// What is left of a command line once its options are applied.
struct Operands {
  std::vector<std::string> Words;
  /// What follows `--`.
  std::vector<std::string> CompilerFlags;
};

/// Takes `--name=value`, `--name value`, `-j4` and `-j 4`.
llvm::Expected<Operands> applyOptions(llvm::ArrayRef<Option> Options,
                                      llvm::ArrayRef<llvm::StringRef> Words);

void printOptions(llvm::ArrayRef<Option> Options, llvm::raw_ostream &Out);

} // namespace smemlint

#endif
