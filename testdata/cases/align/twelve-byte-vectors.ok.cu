// A float3 needs only four-byte alignment, wherever its piece starts.
#include <vector>

__global__ void weigh(const float* in, float* out, int kinds) {
  extern __shared__ char pool[];
  float* mass = (float*)pool;
  float3* position = (float3*)(mass + kinds);
  const int t = threadIdx.x;
  if (t < kinds) mass[t] = 2;
  position[t] = make_float3(in[t], 1, 1);
  __syncthreads();
  const float3 p = position[blockDim.x - 1 - t];
  out[t] = mass[t % kinds] * p.x * p.y * p.z;
}

int main() {
  const int n = 64, kinds = 5;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  weigh<<<1, n, kinds * sizeof(float) + n * sizeof(float3)>>>(in, out, kinds);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 2 * (n - 1 - i)) return 2;
  return 0;
}
