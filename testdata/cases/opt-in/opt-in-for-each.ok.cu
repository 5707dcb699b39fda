// All kernels in a list are opted in by an algorithm.
// PARTIAL: its launch needs an opt-in, which depends on code that was not followed
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <list>
#define CK(call)                         \
  do {                                   \
    cudaError_t e_ = (call);             \
    if (e_ != cudaSuccess) {             \
      std::puts(cudaGetErrorString(e_)); \
      std::exit(1);                      \
    }                                    \
  } while (0)
template <typename T>
__global__ void reverseRow(const T* in, T* out, int n) {
  extern __shared__ __align__(16) unsigned char raw[];
  T* row = reinterpret_cast<T*>(raw);
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = row[n - 1 - i];
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  std::list<const void*> kernels{(const void*)reverseRow<int>, (const void*)reverseRow<float>};
  const int bytes = std::max({20000 * 4, 18000 * 4, 1024});
  std::for_each(kernels.begin(), kernels.end(), [=](const void* k) {
    CK(cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  });
  reverseRow<int><<<1, 256, 80000>>>(in, out, 20000);
  reverseRow<float><<<1, 256, 72000>>>((float*)in, (float*)out, 18000);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
