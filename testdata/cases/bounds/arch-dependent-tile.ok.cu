// The tile depends on the architecture.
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
__host__ __device__ constexpr int tileItems() {
#if __CUDA_ARCH__ >= 800
  return 4096;
#else
  return 2048;
#endif
}
__global__ void flip(const int* in, int* out) {
  extern __shared__ int tile[];
  for (int i = threadIdx.x; i < tileItems(); i += blockDim.x) tile[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < tileItems(); i += blockDim.x) out[i] = tile[tileItems() - 1 - i];
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  cudaDeviceProp p;
  CK(cudaGetDeviceProperties(&p, 0));
  flip<<<1, 256, (p.major >= 8 ? 4096 : 2048) * sizeof(int)>>>(in, out);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
