// The 16-bit floating-point types.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
