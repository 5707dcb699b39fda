// An assert is all that bounds the number of experts cached in a static array.
#include <cassert>

__global__ void route(const float* bias, float* out, int experts) {
  __shared__ float cached[128];
  for (int e = threadIdx.x; e < experts; e += blockDim.x) cached[e] = bias[e];  // expect: cuda-smem-out-of-bounds
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = cached[threadIdx.x % experts];
}

void launchRoute(const float* bias, float* out, int blocks, int experts) {
  assert(experts > 0 && experts <= 256);  // expect: cuda-smem-out-of-bounds
  route<<<blocks, 64>>>(bias, out, experts);  // expect: cuda-smem-out-of-bounds
}
