// What nvcc declares before the first line of a CUDA file.

#pragma once
#include <smemlint/nvcc.h>
