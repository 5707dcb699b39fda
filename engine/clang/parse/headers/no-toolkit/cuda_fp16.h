#pragma once

#include <smemlint/half.h>

SMEMLINT_HALF_TYPES(__half, __half2, half, half2)

using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
