// All of CUB, on which Thrust also stands.

#include <cub/cub.cuh>
