// Assertions that stay on in release builds.
//
// An engine that goes on from a broken invariant may call faulty code clean.
// One that stops loses a worker, and its files are reported as not analysed.

#ifndef SMEMLINT_ENGINE_IR_ASSERT_H
#define SMEMLINT_ENGINE_IR_ASSERT_H

#include "llvm/Support/ErrorHandling.h"

#define SMEMLINT_ASSERT(...)                                                   \
  ((__VA_ARGS__)                                                               \
       ? void()                                                                \
       : llvm::llvm_unreachable_internal("assertion failed: " #__VA_ARGS__,    \
                                         __FILE_NAME__, __LINE__))

#endif
