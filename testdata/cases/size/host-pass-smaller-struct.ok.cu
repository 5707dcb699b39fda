// The host pass and the device pass see different block sizes.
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
#ifdef __CUDA_ARCH__
#define THREADS (__CUDA_ARCH__ >= 800 ? 512 : 256)
#else
#define THREADS 128
#endif
__global__ void __launch_bounds__(THREADS) mirror(const int* in, int* out) {
  extern __shared__ int cell[];
  cell[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = cell[blockDim.x - 1 - threadIdx.x];
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  mirror<<<1, THREADS, 128 * sizeof(int)>>>(in, out);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
