// Whole structs are copied out of shared memory, with padding and a field that nobody uses.
#include <vector>

struct Entry { char tag; double weight; int spare; };

__global__ void mirror(const double* in, double* out) {
  __shared__ Entry entries[64];
  entries[threadIdx.x].tag = 2;
  entries[threadIdx.x].weight = in[threadIdx.x];
  __syncthreads();
  const Entry e = entries[63 - threadIdx.x];
  out[threadIdx.x] = e.tag * e.weight;
}

int main() {
  const int n = 64;
  std::vector<double> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  double* in;
  cudaMalloc(&in, n * sizeof(double));
  cudaMemcpy(in, hostIn.data(), n * sizeof(double), cudaMemcpyHostToDevice);
  double* out;
  cudaMalloc(&out, n * sizeof(double));
  mirror<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<double> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(double), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 2 * (n - 1 - i)) return 2;
  return 0;
}
