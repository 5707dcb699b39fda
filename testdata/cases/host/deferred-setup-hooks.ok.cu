// Setup hooks are bound first and run before the launch.
// PARTIAL: comes from code that was not followed
#include <cstdio>
#include <cstdlib>
#include <functional>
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
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = row[n - 1 - i];
}
struct Job {
  int n = 20000;
  size_t bytes = 0;
  void size(size_t width) { bytes = n * width; }
  void raise() { CK(cudaFuncSetAttribute(reverseRow, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)); }
};
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  Job job;
  std::vector<std::function<void()>> hooks{std::bind(&Job::size, &job, sizeof(int)), std::bind(&Job::raise, &job)};
  for (auto& h : hooks) h();
  reverseRow<<<1, 256, job.bytes>>>(in, out, job.n);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
