// A header and a body are out of sight, which `fail-on-unanalysed` does not accept.
#include "generated.h"

__device__ void fillTile(int* tile);

__global__ void copyOut(int* out) {
  __shared__ int tile[64];
  fillTile(tile);
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];
}
void launchCopyOut(int* out) { copyOut<<<1, 64>>>(out); }
