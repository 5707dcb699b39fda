// A global object's constructor opts in before main starts.
#include <vector>

constexpr int kCount = 15000;

__global__ void reverse(const int* in, int* out) {
  extern __shared__ int row[];
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) row[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) out[i] = row[kCount - 1 - i];
}

static struct Registrar {
  Registrar() {
    cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024);
  }
} registrar;

int main() {
  std::vector<int> hostIn(kCount);
  for (int i = 0; i < kCount; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, kCount * sizeof(int));
  cudaMemcpy(in, hostIn.data(), kCount * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, kCount * sizeof(int));
  reverse<<<1, 256, kCount * sizeof(int)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(kCount);
  if (cudaMemcpy(got.data(), out, kCount * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < kCount; ++i)
    if (got[i] != kCount - 1 - i) return 2;
  return 0;
}
