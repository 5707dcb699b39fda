// The stencil radius is a __constant__ parameter.
#include <cstdio>
#include <cstdlib>
#define CK(call)                         \
  do {                                   \
    cudaError_t e_ = (call);             \
    if (e_ != cudaSuccess) {             \
      std::puts(cudaGetErrorString(e_)); \
      std::exit(1);                      \
    }                                    \
  } while (0)
struct Params {
  int radius;
  float gain;
};
__constant__ Params cParams;
__global__ void blur(const int* in, int* out) {
  extern __shared__ int tile[];
  for (int i = threadIdx.x; i < blockDim.x + 2 * cParams.radius; i += blockDim.x)
    tile[i] = in[i];  // expect: cuda-smem-out-of-bounds
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 2 * cParams.radius];  // expect: cuda-smem-out-of-bounds
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  const Params p{64, 1.f};
  CK(cudaMemcpyToSymbol(cParams, &p, sizeof p));
  blur<<<1, 256, (256 + p.radius) * sizeof(int)>>>(in, out);  // expect: cuda-smem-out-of-bounds
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
