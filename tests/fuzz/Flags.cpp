#include "tests/fuzz/Fuzzer.h"
#include "tool/config/CompilerFlags.h"

void smemlint::fuzz(llvm::StringRef Input) {
  if (!Input.contains('/'))
    llvm::consumeError(
        translateFlags(splitCommand(Input), AbsentFolder).takeError());
}
