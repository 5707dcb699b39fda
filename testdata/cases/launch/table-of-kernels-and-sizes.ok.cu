// A benchmark loops over a table that pairs each kernel with its bytes per thread.
#include <vector>

__global__ void copyDirect(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x]; }

template <int Pitch>
__global__ void copyStaged(const int* in, int* out) {
  extern __shared__ int stage[];
  const int other = blockDim.x - 1 - threadIdx.x;
  stage[other * Pitch] = in[other];
  __syncthreads();
  out[threadIdx.x] = stage[threadIdx.x * Pitch];
}

struct Variant {
  void (*kernel)(const int*, int*);
  size_t bytesPerThread;
};

static const Variant kVariants[] = {
    {copyDirect, 0},
    {copyStaged<1>, sizeof(int)},
    {copyStaged<3>, 3 * sizeof(int)},
};

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  for (const Variant& v : kVariants) v.kernel<<<1, n, n * v.bytesPerThread>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != i) return 2;
  return 0;
}
