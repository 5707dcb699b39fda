#include "tests/fuzz/Fuzzer.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  smemlint::fuzz({Data, Size});
  return 0;
}
