#pragma once

#include <cuda_fp16.h>

SMEMLINT_HALF_TYPES(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162)

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;
