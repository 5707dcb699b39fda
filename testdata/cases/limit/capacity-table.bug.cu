// Shared capacity is looked up by compute capability.
#include <cstdio>
#include <cstdlib>
#include <map>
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
static const std::map<int, int> kCapacityKiB = {{70, 96}, {75, 64}, {80, 163}, {86, 99}, {89, 99}, {90, 228}};
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  cudaDeviceProp p;
  CK(cudaGetDeviceProperties(&p, 0));
  auto it = kCapacityKiB.find(p.major * 10 + p.minor);
  const int bytes = (it == kCapacityKiB.end() ? 48 : it->second) * 1024;  // expect: cuda-smem-over-limit
  CK(cudaFuncSetAttribute(reverseRow, cudaFuncAttributeMaxDynamicSharedMemorySize,  // expect: cuda-smem-over-limit
                          bytes));                    // expect: cuda-smem-over-limit
  reverseRow<<<1, 256, bytes>>>(in, out, bytes / 4);  // expect: cuda-smem-over-limit
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
