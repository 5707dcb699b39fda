// An interleaved tree sum runs in a block whose size is not a power of two.
#include <vector>

__global__ void block_sum(const int *in, int *out) {
  extern __shared__ int sdata[];
  unsigned int tid = threadIdx.x;
  sdata[tid] = in[tid];
  __syncthreads();
  for (unsigned int s = 1; s < blockDim.x; s *= 2) {
    if (tid % (2 * s) == 0 && tid + s < blockDim.x) sdata[tid] += sdata[tid + s];
    __syncthreads();
  }
  if (tid == 0) *out = sdata[0];
}

int main() {
  const int n = 96;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 1;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, sizeof(int));
  block_sum<<<1, n, n * sizeof(int)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  int got;
  if (cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost)) return 1;
  return got == n ? 0 : 2;
}
