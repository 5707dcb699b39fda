// Each plan object opts in when it is built.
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
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = row[n - 1 - i];
}
class Plan {
 public:
  explicit Plan(int n) : n_(n) {
    cudaFuncAttributes a;
    CK(cudaFuncGetAttributes(&a, reverseRow));
    if (a.maxDynamicSharedSizeBytes < bytes())
      CK(cudaFuncSetAttribute(reverseRow, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes()));
  }
  void run(const int* in, int* out) const { reverseRow<<<1, 256, bytes()>>>(in, out, n_); }

 private:
  int bytes() const { return n_ * sizeof(int); }
  int n_;
};
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  std::vector<Plan> plans;
  plans.emplace_back(24000);
  plans.emplace_back(14000);
  for (const Plan& p : plans) p.run(in, out);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
