// Red and black cells are updated in place, in turns, each reading only the other colour.
#include <vector>

__global__ void sweep(const int* in, int* out) {
  __shared__ int g[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  const bool inner = x > 0 && x < 15 && y > 0 && y < 15;
  g[y][x] = in[y * 16 + x];
  for (int turn = 0; turn < 6; ++turn) {
    __syncthreads();
    if (inner && ((x + y + turn) & 1))
      g[y][x] = (g[y - 1][x] + g[y + 1][x] + g[y][x - 1] + g[y][x + 1]) / 4;
  }
  out[y * 16 + x] = g[y][x];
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
  sweep<<<1, dim3(16, 16)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != i) return 2;
  return 0;
}
