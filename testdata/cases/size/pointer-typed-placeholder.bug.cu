// The dynamic array is declared as pointers and cast; stepping it moves eight bytes at a time.
#include <vector>

__global__ void addMirrored(const float* in, float* out) {
  extern __shared__ char* params[];
  const size_t pieceBytes = blockDim.x * sizeof(float);
  float* first = reinterpret_cast<float*>(params);
  float* second = reinterpret_cast<float*>(params + pieceBytes);  // expect: cuda-smem-out-of-bounds
  first[threadIdx.x] = in[threadIdx.x];
  second[threadIdx.x] = in[threadIdx.x];  // expect: cuda-smem-out-of-bounds
  __syncthreads();
  out[threadIdx.x] = first[threadIdx.x] + second[blockDim.x - 1 - threadIdx.x];  // expect: cuda-smem-out-of-bounds
}

int main() {
  const int n = 128;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  addMirrored<<<1, n, 2 * n * sizeof(float)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1) return 2;
  return 0;
}
