// A span macro is multiplied by the element size.
#include <vector>

#define THREADS 128
#define RADIUS 4
#define SPAN THREADS + 2 * RADIUS  // expect: cuda-smem-out-of-bounds

__global__ void box_filter(const float *in, float *out) {
  extern __shared__ float s[];
  int i, t = threadIdx.x;
  float acc = 0.f;
  for (i = t; i < SPAN; i += THREADS) s[i] = in[i];  // expect: cuda-smem-out-of-bounds
  __syncthreads();
  for (i = 0; i <= 2 * RADIUS; i++) acc += s[t + i];  // expect: cuda-smem-out-of-bounds
  out[t] = acc;
}

int main() {
  const int n = SPAN;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 2;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, THREADS * sizeof(float));
  box_filter<<<1, THREADS, SPAN * sizeof(float)>>>(in, out);  // expect: cuda-smem-out-of-bounds
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(THREADS);
  if (cudaMemcpy(got.data(), out, THREADS * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < THREADS; ++i)
    if (got[i] != 18) return 2;
  return 0;
}
