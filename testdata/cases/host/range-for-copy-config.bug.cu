// Plans in a vector are completed in one loop and launched in another.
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
__global__ void blockSum(const int* in, int* out) {
  extern __shared__ int part[];
  part[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  if (threadIdx.x != 0) return;
  int sum = 0;
  for (unsigned i = 0; i < blockDim.x; ++i) sum += part[i];
  out[blockIdx.x] = sum;
}
struct Plan {
  int blocks, threads;
  size_t bytes;
};
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  std::vector<Plan> plans;
  for (int t = 64; t <= 256; t *= 2) plans.push_back({1024 / t, t, 0});
  for (auto p : plans) p.bytes = p.threads * sizeof(int);
  for (const auto& [blocks, threads, bytes] : plans)
    blockSum<<<blocks, threads, bytes>>>(in, out);  // expect: cuda-smem-missing-size
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
