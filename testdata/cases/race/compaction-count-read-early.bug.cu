// Survivors claim list slots with a shared atomic; then the count bounds the copy out.
#include <vector>

__global__ void keepOdd(const int* in, int* kept, int* out) {
  __shared__ int list[1024];
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  const int value = in[threadIdx.x];
  if (value & 1) list[atomicAdd(&count, 1)] = value;  // expect: cuda-smem-race
  const int total = count;  // expect: cuda-smem-race
  __syncthreads();
  if (threadIdx.x < total) kept[threadIdx.x] = list[threadIdx.x];
  out[threadIdx.x] = total;
}

int main() {
  const int n = 1024;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  int* kept;
  cudaMalloc(&kept, n * sizeof(int));
  keepOdd<<<1, n>>>(in, kept, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n / 2) return 2;
  return 0;
}
