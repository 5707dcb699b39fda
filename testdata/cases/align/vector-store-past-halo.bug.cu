// The interior of a static line with a halo is filled by 16-byte stores.
#include <vector>

#define INT4(value) (*reinterpret_cast<int4*>(&(value)))  // expect: cuda-smem-misaligned
constexpr int kLeft = 1;  // expect: cuda-smem-misaligned

__global__ void backwardDifference(int* in, int* out) {
  __shared__ __align__(16) int line[kLeft + 256];  // expect: cuda-smem-misaligned
  const int first = 4 * threadIdx.x;
  if (first == 0) line[kLeft - 1] = -1;
  INT4(line[kLeft + first]) = INT4(in[first]);  // expect: cuda-smem-misaligned
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += 64) out[i] = line[kLeft + i] - line[kLeft + i - 1];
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
  backwardDifference<<<1, n / 4>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 1) return 2;
  return 0;
}
