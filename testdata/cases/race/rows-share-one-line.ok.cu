// A kernel written for one row per block is launched with several rows per block.
#include <vector>

__global__ void mirrorRows(const float* in, float* out) {
  __shared__ float lines[4 * 64];
  float* line = lines + threadIdx.y * blockDim.x;
  const int first = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x;
  line[threadIdx.x] = in[first + threadIdx.x];
  __syncthreads();
  out[first + threadIdx.x] = line[blockDim.x - 1 - threadIdx.x];
}

int main() {
  const int n = 8 * 64;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  const dim3 block{64, 4};
  mirrorRows<<<2, block>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i ^ 63)) return 2;
  return 0;
}
