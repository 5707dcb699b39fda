// The request is clamped to the default limit.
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
__global__ void reverseDirect(const int* in, int* out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = in[n - 1 - i];
}
static void reverse(const int* in, int* out, int n) {
  const size_t bytes = std::min<size_t>(n * sizeof(int), 48 * 1024);  // expect: cuda-smem-out-of-bounds
  if (bytes <= 48 * 1024)
    reverseRow<<<1, 256, bytes>>>(in, out, n);  // expect: cuda-smem-out-of-bounds
  else
    reverseDirect<<<1, 256>>>(in, out, n);
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  const std::vector<int> lengths = {512, 4096, 16000};
  for (size_t i = 0; i < lengths.size(); ++i) reverse(in, out, lengths[i]);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
