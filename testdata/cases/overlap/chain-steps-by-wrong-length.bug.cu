// Query, key and value tiles are carved one after another, and the key tile is the longer.
#include <vector>

__global__ void combine(const float* in, float* out, int queries, int keys) {
  extern __shared__ float sram[];
  float* q = sram;
  float* k = q + queries;  // expect: cuda-smem-overlap
  float* v = k + queries;  // expect: cuda-smem-overlap
  const int t = threadIdx.x;
  if (t < queries) q[t] = 1.0f;
  k[t] = in[t];  // expect: cuda-smem-overlap
  __syncthreads();
  v[t] = 2.0f * in[t];  // expect: cuda-smem-overlap
  __syncthreads();
  out[t] = q[t % queries] * k[keys - 1 - t] + v[keys - 1 - t];  // expect: cuda-smem-overlap
}

int main() {
  const int queries = 32, keys = 128;
  std::vector<float> hostIn(keys);
  for (int i = 0; i < keys; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, keys * sizeof(float));
  cudaMemcpy(in, hostIn.data(), keys * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, keys * sizeof(float));
  combine<<<1, keys, (queries + 2 * keys) * sizeof(float)>>>(in, out, queries, keys);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(keys);
  if (cudaMemcpy(got.data(), out, keys * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < keys; ++i)
    if (got[i] != 3 * (keys - 1 - i)) return 2;
  return 0;
}
