// The first layer of every CUDA file. Only an included file is a system header.

#include <smemlint/nvcc.h>
