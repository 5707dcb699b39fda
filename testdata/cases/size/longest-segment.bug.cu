// One launch per segment shares a size computed up front.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>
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
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = in[i];  // expect: cuda-smem-out-of-bounds
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = row[n - 1 - i];  // expect: cuda-smem-out-of-bounds
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  std::vector<int> lengths{700, 3000, 1200};
  const int longest = *std::min_element(lengths.begin(), lengths.end());
  for (int n : lengths) reverseRow<<<1, 256, longest * sizeof(int)>>>(in, out, n);  // expect: cuda-smem-out-of-bounds
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
