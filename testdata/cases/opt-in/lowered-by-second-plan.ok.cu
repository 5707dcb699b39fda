// Two plans share one kernel, so the later constructor's opt-in replaces the earlier one's.
#include <vector>

__global__ void reverse(const int* in, int* out, int n) {
  extern __shared__ int row[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = row[n - 1 - i];
}

class Plan {
  int n_, bytes_;

 public:
  explicit Plan(int n) : n_(n), bytes_(n * sizeof(int)) {
    cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 << 10);
  }
  void operator()(const int* in, int* out) const { reverse<<<1, 256, bytes_>>>(in, out, n_); }
};

int main() {
  const int n = 20000;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  const Plan large(n), small(13000);
  small(in, out);
  large(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1 - i) return 2;
  return 0;
}
