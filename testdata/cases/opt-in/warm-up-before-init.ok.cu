// An engine is warmed up and initialised.
#include <cstdio>
#include <cstdlib>
#include <memory>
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
class Engine {
  struct Impl;
  std::unique_ptr<Impl> impl_;

 public:
  Engine(int n);
  ~Engine();
  void init();
  void run(const int* in, int* out);
};
struct Engine::Impl {
  int n;
  size_t bytes;
};
Engine::Engine(int n) : impl_(new Impl{n, n * sizeof(int)}) {}
Engine::~Engine() = default;
void Engine::init() { CK(cudaFuncSetAttribute(reverseRow, cudaFuncAttributeMaxDynamicSharedMemorySize, impl_->bytes)); }
void Engine::run(const int* in, int* out) { reverseRow<<<1, 256, impl_->bytes>>>(in, out, impl_->n); }
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  Engine e(18000);
  e.init();
  e.run(in, out);
  e.run(in, out);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
