// A tree sum over any length rounds the half up, so readers and writers never meet.
#include <vector>

__global__ void total(const double* in, double* out) {
  extern __shared__ double s[];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  int live = blockDim.x;
  do {
    const int half = (1 + live) >> 1;
    if (threadIdx.x >= half && threadIdx.x < live) s[threadIdx.x - half] += s[threadIdx.x];
    __syncthreads();
    live = half;
  } while (live > 1);
  out[threadIdx.x] = s[0];
}

int main() {
  const int n = 173;
  std::vector<double> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 1;
  double* in;
  cudaMalloc(&in, n * sizeof(double));
  cudaMemcpy(in, hostIn.data(), n * sizeof(double), cudaMemcpyHostToDevice);
  double* out;
  cudaMalloc(&out, n * sizeof(double));
  total<<<1, n, n * sizeof(double)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<double> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(double), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n) return 2;
  return 0;
}
