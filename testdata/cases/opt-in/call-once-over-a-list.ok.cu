// std::call_once opts in a whole list of kernels through void pointers.
#include <initializer_list>
#include <mutex>
#include <vector>

constexpr int kCount = 16384;

template <int Add>
__global__ void reverse(const int* in, int* out) {
  extern __shared__ int row[];
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) row[i] = in[i] + Add;
  __syncthreads();
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) out[i] = row[kCount - 1 - i];
}

static void prepare() {
  static std::once_flag done;
  std::call_once(done, [] {
    for (const void* kernel : {(const void*)reverse<1>, (const void*)reverse<2>})
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 4 * kCount);
  });
}

int main() {
  std::vector<int> hostIn(kCount);
  for (int i = 0; i < kCount; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, kCount * sizeof(int));
  cudaMemcpy(in, hostIn.data(), kCount * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, kCount * sizeof(int));
  prepare();
  reverse<1><<<1, 256, 4 * kCount>>>(in, out);
  reverse<2><<<1, 256, 4 * kCount>>>(out, in);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(kCount);
  if (cudaMemcpy(got.data(), in, kCount * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < kCount; ++i)
    if (got[i] != i + 3) return 2;
  return 0;
}
