// A chained builder holds the launch shape; its dynamic size defaults to zero.
#include <vector>

class Launcher {
 public:
  Launcher& threads(unsigned count) { block_.x = count; return *this; }
  Launcher& shared(size_t bytes) { bytes_ = bytes; return *this; }
  template <typename... Params, typename... Args>
  void run(void (*kernel)(Params...), Args&&... args) const {
    kernel<<<1, block_, bytes_>>>(args...);  // expect: cuda-smem-missing-size
  }

 private:
  dim3 block_;
  size_t bytes_ = 0;
};

__global__ void shiftLeft(const int* in, int* out) {
  extern __shared__ int window[];
  auto at = [&](unsigned i) -> int& { return window[i % blockDim.x]; };  // expect: cuda-smem-missing-size
  at(threadIdx.x) = in[threadIdx.x];  // expect: cuda-smem-missing-size
  __syncthreads();
  out[threadIdx.x] = at(threadIdx.x + 1);  // expect: cuda-smem-missing-size
}

int main() {
  const int n = 96;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  Launcher().threads(n).shared(n * sizeof(int)).run(shiftLeft, in, out);
  Launcher().threads(n).run(shiftLeft, out, in);  // expect: cuda-smem-missing-size
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), in, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i + 2) % n) return 2;
  return 0;
}
