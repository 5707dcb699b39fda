// A run-time flag picks shared or global scratch, and the launch gives 0 bytes for the latter.
#include <vector>

__global__ void reverse(const int* in, int* out, int* spill) {
  extern __shared__ int onChip[];
  int* scratch = spill ? spill : onChip;
  scratch[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = scratch[blockDim.x - 1 - threadIdx.x];
}

static void launch(const int* in, int* out, int n, int* spill) {
  reverse<<<1, n, spill == nullptr ? n * sizeof(int) : 0>>>(in, out, spill);
}

int main() {
  const int n = 256;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  int* spill;
  cudaMalloc(&spill, n * sizeof(int));
  launch(in, out, n, nullptr);
  launch(in, out, n, spill);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1 - i) return 2;
  return 0;
}
