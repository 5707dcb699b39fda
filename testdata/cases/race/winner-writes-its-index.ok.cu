// Only the thread whose value equals the maximum stores its index; the values are distinct.
#include <vector>

__global__ void argMax(const int* in, int* out) {
  __shared__ int best, where;
  const int mine = in[threadIdx.x];
  if (threadIdx.x == 0) best = mine;
  __syncthreads();
  atomicMax(&best, mine);
  __syncthreads();
  if (mine == best) where = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = where;
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = (i + 40) % n;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  argMax<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 87) return 2;
  return 0;
}
