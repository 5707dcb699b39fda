#include "tool/base/Process.h"
#include "tool/base/Failure.h"
#include "tool/base/Files.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace smemlint {

Expected<ProcessResult> runProcess(ArrayRef<StringRef> Command,
                                   unsigned MostSeconds) {
  ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  if (!Program)
    return failure("cannot find '" + Command.front() + "' on PATH");
  TemporaryFolder Scratch;
  if (Scratch.path().empty())
    return failure("cannot make a temporary folder");

  std::string Output = Scratch.path() + "/out",
              Errors = Scratch.path() + "/err";
  std::string Problem;
  bool CannotStart = false;
  ProcessResult Result;
  Result.Status = sys::ExecuteAndWait(*Program, Command, std::nullopt,
                                      {StringRef(), Output, Errors},
                                      MostSeconds, 0, &Problem, &CannotStart);
  if (CannotStart)
    return failure("cannot run '" + *Program + "': " + Problem);
  if (Error Failed = readFile(Output).moveInto(Result.Output))
    return Failed;
  if (Error Failed = readFile(Errors).moveInto(Result.Errors))
    return Failed;
  return Result;
}

} // namespace smemlint
