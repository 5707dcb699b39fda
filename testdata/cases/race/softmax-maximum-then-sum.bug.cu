// A tree finds a maximum, all threads read it, and the same buffer then takes a sum.
#include <vector>

template <typename Op>
__device__ float fold(float* scratch, float value, Op op) {
  scratch[threadIdx.x] = value;  // expect: cuda-smem-race
  __syncthreads();
  for (int half = blockDim.x / 2; half; half /= 2) {
    if (threadIdx.x < half) scratch[threadIdx.x] = op(scratch[threadIdx.x], scratch[threadIdx.x + half]);
    __syncthreads();
  }
  return scratch[0];  // expect: cuda-smem-race
}

__global__ void softmax(const float* in, float* out) {
  extern __shared__ float scratch[];
  const float x = in[threadIdx.x];
  const float top = fold(scratch, x, [](float a, float b) { return fmaxf(a, b); });  // expect: cuda-smem-race
  const float e = expf(x - top);
  out[threadIdx.x] = e / fold(scratch, e, [](float a, float b) { return a + b; });  // expect: cuda-smem-race
}

int main() {
  const int n = 128;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 7;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  softmax<<<1, n, n * sizeof(float)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 1.0f / n) return 2;
  return 0;
}
