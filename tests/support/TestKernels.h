// Small programs for tests that need a finding, and do not care which.

#ifndef SMEMLINT_TESTS_SUPPORT_TESTKERNELS_H
#define SMEMLINT_TESTS_SUPPORT_TESTKERNELS_H

#include <string>

namespace smemlint {

/// A kernel and its launch, which race unless \p Barrier is one.
inline std::string reversal(const std::string &Barrier) {
  return "__global__ void reverse(int *data) {\n"
         "  __shared__ int tile[64];\n"
         "  tile[threadIdx.x] = data[threadIdx.x];\n  " +
         Barrier +
         "\n  data[threadIdx.x] = tile[63 - threadIdx.x];\n}\n"
         "void run(int *data) { reverse<<<1, 64>>>(data); }\n";
}

} // namespace smemlint

#endif
