// Names from CUDA and the C++ library on which several stages must agree.

#ifndef SMEMLINT_ENGINE_CLANG_LOWER_KNOWNNAMES_H
#define SMEMLINT_ENGINE_CLANG_LOWER_KNOWNNAMES_H

#include "llvm/ADT/StringRef.h"

namespace smemlint {

/// A call of one launches a kernel, or changes what a launch may ask for.
inline constexpr llvm::StringRef LaunchFunctions[] = {
    "cudaFuncSetAttribute",
    "cudaGraphAddKernelNode",
    "cudaGraphExecKernelNodeSetParams",
    "cudaGraphKernelNodeSetParams",
    "cudaLaunchCooperativeKernel",
    "cudaLaunchKernel",
    "cudaLaunchKernelEx",
    "cudaLaunchKernelExC"};

/// The host runs these, so their bodies are parsed though the rest of their
/// files are too costly to instantiate.
inline constexpr llvm::StringRef HostAlgorithms[] = {
    "__find_if_not", "__max_element", "__min_element", "all_of",
    "any_of",        "clamp",         "count",         "count_if",
    "find",          "find_if",       "find_if_not",   "for_each",
    "make_unique",   "max_element",   "min_element",   "none_of"};

} // namespace smemlint

#endif
