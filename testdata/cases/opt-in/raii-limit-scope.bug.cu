// A guard object raises the limit and restores it.
// MISSED: A temporary's destructor does not run.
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
__global__ void reverseRow(const int* in, int* out, int n) {
  extern __shared__ int row[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = row[n - 1 - i];
}
struct ScopedLimit {
  explicit ScopedLimit(int bytes) {
    cudaFuncSetAttribute(reverseRow, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  }
  ~ScopedLimit() {
    cudaFuncSetAttribute(reverseRow, cudaFuncAttributeMaxDynamicSharedMemorySize, 48 * 1024);
  }  // expect: cuda-smem-missing-opt-in
};
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  const int n = 20000;
  ScopedLimit{n * sizeof(int)};
  reverseRow<<<1, 256, n * sizeof(int)>>>(in, out, n);  // expect: cuda-smem-missing-opt-in
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
