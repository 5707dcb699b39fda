// A timed callback captures the launch size.
#include <cstdio>
#include <cstdlib>
#include <functional>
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
static float timeIt(const std::function<void()>& body, int reps) {
  cudaEvent_t a, b;
  float ms;
  CK(cudaEventCreate(&a));
  CK(cudaEventCreate(&b));
  CK(cudaEventRecord(a));
  for (int r = 0; r < reps; ++r) body();
  CK(cudaEventRecord(b));
  CK(cudaEventSynchronize(b));
  CK(cudaEventElapsedTime(&ms, a, b));
  return ms;
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  size_t bytes = 0;
  std::function<void()> body = [&] { blockSum<<<4, 256, bytes>>>(in, out); };
  bytes = 256 * sizeof(int);
  std::printf("%f\n", timeIt(body, 10));
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
