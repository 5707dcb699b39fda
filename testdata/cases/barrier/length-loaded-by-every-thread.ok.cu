// Every thread loads the same length, through an index that only looks per-thread.
#include <vector>

__global__ void repeatRotate(const int* turns, const int* in, int* out) {
  __shared__ int ring[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = in[i];
  for (int left = __ldg(&turns[i / 64]); left > 0; --left) {
    ring[threadIdx.x] = value;
    __syncthreads();
    value = ring[(threadIdx.x + 1) % 64];
    __syncthreads();
  }
  ring[threadIdx.x] = value;
  __syncthreads();
  out[i] = ring[63 - threadIdx.x];
}

int main() {
  const int n = 128;
  std::vector<int> hostTurns(2);
  for (int i = 0; i < 2; ++i) hostTurns[i] = i + 2;
  int* turns;
  cudaMalloc(&turns, 2 * sizeof(int));
  cudaMemcpy(turns, hostTurns.data(), 2 * sizeof(int), cudaMemcpyHostToDevice);
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i % 64;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  repeatRotate<<<2, 64>>>(turns, in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (63 - i % 64 + i / 64 + 2) % 64) return 2;
  return 0;
}
