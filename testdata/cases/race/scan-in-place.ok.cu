// A doubling scan updates its only buffer in place.
#include <vector>

__global__ void prefix_sum(const unsigned *in, unsigned *out) {
  __shared__ unsigned buf[256];
  int tid = threadIdx.x;
  buf[tid] = in[tid];
  for (int d = 1; d < 256; d *= 2) {
    __syncthreads();
    unsigned before = tid >= d ? buf[tid - d] : 0;
    __syncthreads();
    buf[tid] += before;
  }
  out[tid] = buf[tid];
}

int main() {
  const int n = 256;
  std::vector<unsigned> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 1;
  unsigned* in;
  cudaMalloc(&in, n * sizeof(unsigned));
  cudaMemcpy(in, hostIn.data(), n * sizeof(unsigned), cudaMemcpyHostToDevice);
  unsigned* out;
  cudaMalloc(&out, n * sizeof(unsigned));
  prefix_sum<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<unsigned> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(unsigned), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != i + 1u) return 2;
  return 0;
}
