// The left neighbour comes from the tile except at its edge, where it comes from global memory.
#include <vector>

__global__ void gradient(const float* in, float* out) {
  extern __shared__ float tile[];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  tile[t] = in[i];
  __syncthreads();
  float left = -1.0f;
  if (i > 0) left = t > 0 ? tile[t - 1] : in[i - 1];
  out[i] = tile[t] - left;
}

int main() {
  const int n = 512;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  gradient<<<4, 128, 128 * sizeof(float)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 1) return 2;
  return 0;
}
