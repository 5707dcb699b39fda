// A tensor class reports its element count and its bytes.
// PARTIAL: comes from code that was not followed
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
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
class Tensor {
 public:
  Tensor(std::initializer_list<int64_t> shape) : shape_(shape) {
    CK(cudaMalloc(&data, nbytes()));
    CK(cudaMemset(data, 0, nbytes()));
  }
  ~Tensor() { cudaFree(data); }
  int64_t numel() const {
    return std::accumulate(shape_.begin(), shape_.end(), int64_t{1}, std::multiplies<int64_t>());
  }
  size_t nbytes() const { return numel() * sizeof(int); }
  int* data = nullptr;

 private:
  std::vector<int64_t> shape_;
};
int main() {
  Tensor a{8, 16, 32}, b{8, 16, 32};
  reverseRow<<<1, 256, a.nbytes()>>>(a.data, b.data, a.numel());
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
