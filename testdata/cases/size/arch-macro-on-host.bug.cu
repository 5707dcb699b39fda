// The size is chosen by an architecture macro.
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
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
constexpr bool kStaged = true;
#else
constexpr bool kStaged = false;
#endif
__global__ void flip(const int* in, int* out) {
  extern __shared__ int stage[];
  if (kStaged) {
    stage[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = stage[255 - threadIdx.x];
  } else
    out[threadIdx.x] = in[255 - threadIdx.x];
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  flip<<<1, 256, kStaged ? 256 * sizeof(int) : 0>>>(in, out);  // expect: cuda-smem-missing-size
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
