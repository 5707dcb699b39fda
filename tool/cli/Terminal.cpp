#include "tool/cli/Terminal.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using llvm::sys::Process;

namespace smemlint {

static bool isCapable(bool IsTerminal) {
  return IsTerminal && Process::GetEnv("TERM").value_or("dumb") != "dumb";
}

void showProgress(StringRef Stage, size_t Done, size_t Total) {
  if (!isCapable(Process::StandardErrIsDisplayed()))
    return;
  std::string Line = "\r\033[K";
  if (Done < Total)
    Line +=
        ("[" + Twine(Done) + "/" + Twine(Total) + "] " + Stage + "\r").str();
  errs() << Line;
}

bool outputWantsColour() {
  return isCapable(Process::StandardOutIsDisplayed()) &&
         Process::GetEnv("NO_COLOR").value_or("").empty();
}

} // namespace smemlint
