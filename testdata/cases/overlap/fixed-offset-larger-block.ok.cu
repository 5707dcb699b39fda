// Values and indices are a fixed distance apart.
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
constexpr int kMaxThreads = 256;
__global__ void argPick(const int* in, int* out) {
  extern __shared__ int pool[];
  int* value = pool;
  int* index = pool + kMaxThreads;
  value[threadIdx.x] = in[threadIdx.x];
  index[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int o = blockDim.x - 1 - threadIdx.x;
  out[threadIdx.x] = value[o] > 0 ? index[o] : -1;
}
static int threadsFor(int n) {
  static const std::vector<int> sizes{64, 128, 256};
  auto it = std::lower_bound(sizes.begin(), sizes.end(), n);
  return it == sizes.end() ? sizes.back() : *it;
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  const int t = threadsFor(400);
  argPick<<<1, t, (kMaxThreads + t) * sizeof(int)>>>(in, out);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
