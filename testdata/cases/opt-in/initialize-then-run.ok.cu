// An operator opts in when it is initialised and launches from another method.
#include <vector>

struct Reverse {
  static constexpr int kCount = 16 * 1024;
  struct SharedStorage { int items[kCount]; };
  struct Params { const int* in; int* out; };
  __device__ void operator()(const Params& p, SharedStorage& storage) const {
    for (int i = threadIdx.x; i < kCount; i += blockDim.x) storage.items[i] = p.in[i];
    __syncthreads();
    for (int i = threadIdx.x; i < kCount; i += blockDim.x) p.out[i] = storage.items[kCount - 1 - i];
  }
};

template <typename Op>
__global__ void entry(typename Op::Params params) {
  extern __shared__ int base[];
  Op()(params, *reinterpret_cast<typename Op::SharedStorage*>(base));
}

template <typename Op>
struct Adapter {
  static constexpr int kBytes = sizeof(typename Op::SharedStorage);
  typename Op::Params params;
  void update(const typename Op::Params& next) { params = next; }
  void initialize(const typename Op::Params& first) {
    update(first);
    cudaFuncSetAttribute(entry<Op>, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  }
  void run() { entry<Op><<<1, 256, kBytes>>>(params); }
};

int main() {
  const int n = Reverse::kCount;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  Adapter<Reverse> op;
  op.initialize({in, out});
  op.run();
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1 - i) return 2;
  return 0;
}
