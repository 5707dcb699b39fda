#include "tool/gate/Baseline.h"
#include "tests/fuzz/Fuzzer.h"

void smemlint::fuzz(llvm::StringRef Input) {
  llvm::consumeError(
      Baseline::parse(Input, (AbsentFolder + "/known.json").str()).takeError());
}
