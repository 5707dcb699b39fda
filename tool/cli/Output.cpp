#include "tool/cli/Output.h"
#include "tool/base/Failure.h"
#include "tool/base/Files.h"
#include "tool/cli/Terminal.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace smemlint {

std::vector<Option> Output::optionsAfter(std::vector<Option> Own) {
  auto SetColour = [this](StringRef When) -> Error {
    constexpr StringRef Choices[] = {"auto", "always", "never"};
    if (!is_contained(Choices, When))
      return unknownWord("choice", When, Choices);
    Colour = When == "auto" ? std::nullopt : std::optional(When == "always");
    return Error::success();
  };
  Own.push_back(textOption("-o", "FILE", "Write the report to FILE", File));
  Own.push_back(
      {"--color", "WHEN", "auto (default), always or never", SetColour});
  Own.push_back(switchOption(
      "--verbose", "List all that was not analysed, and why", Verbose));
  return Own;
}

Destination Output::destination() const {
  return {"-o", File == "-" ? "" : StringRef(File), "-o report.txt"};
}

Error Output::emit(function_ref<void(raw_ostream &)> Write) const {
  bool ToFile = !destination().Path.empty();
  std::string Text;
  raw_string_ostream Buffer(Text);
  raw_ostream &Out = ToFile ? static_cast<raw_ostream &>(Buffer) : outs();
  Out.enable_colors(Colour.value_or(!ToFile && outputWantsColour()));
  Write(Out);
  Out.flush();
  return ToFile ? writeFile(File, Text) : Error::success();
}

} // namespace smemlint
