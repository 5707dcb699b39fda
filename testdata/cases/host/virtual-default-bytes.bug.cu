// Stages override how much shared memory they need.
#include <cstdio>
#include <cstdlib>
#include <memory>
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
struct Stage {
  virtual ~Stage() = default;
  virtual size_t sharedBytes(int) const { return 0; }  // expect: cuda-smem-missing-size
  virtual void launch(const int* in, int* out, int threads, size_t bytes) = 0;
  void run(const int* in, int* out) { launch(in, out, 128, sharedBytes(128)); }  // expect: cuda-smem-missing-size
};
struct SumStage : Stage {
  size_t sharedBytes(int threads) { return threads * sizeof(int); }
  void launch(const int* in, int* out, int threads, size_t bytes) override {
    blockSum<<<2, threads, bytes>>>(in, out);
  }  // expect: cuda-smem-missing-size
};
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  std::vector<std::unique_ptr<Stage>> stages;
  stages.push_back(std::make_unique<SumStage>());
  for (auto& s : stages) s->run(in, out);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
