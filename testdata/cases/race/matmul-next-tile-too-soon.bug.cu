// A tiled matrix product reloads both tiles on each trip.
#include <vector>

template <int TILE>
__global__ void matmul(const float* __restrict__ A, const float* __restrict__ B, float* C, int n) {
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  float acc = 0;
  for (int k0 = 0; k0 < n; k0 += TILE) {
    __shared__ float As[TILE][TILE];
    __shared__ float Bs[TILE][TILE];
    As[ty][tx] = A[row * n + k0 + tx];  // expect: cuda-smem-race
    Bs[ty][tx] = B[(k0 + ty) * n + col];  // expect: cuda-smem-race
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; ++k) acc = fmaf(As[ty][k], Bs[k][tx], acc);  // expect: cuda-smem-race
  }
  C[row * n + col] = acc;
}

int main() {
  const int n = 64;
  std::vector<float> hostIn(n * n);
  for (int i = 0; i < n * n; ++i) hostIn[i] = i % n / 16;
  float* in;
  cudaMalloc(&in, n * n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * n * sizeof(float));
  matmul<16><<<dim3(n / 16, n / 16), dim3(16, 16)>>>(in, in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n * n);
  if (cudaMemcpy(got.data(), out, n * n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n * n; ++i)
    if (got[i] != 96 * (i % n / 16)) return 2;
  return 0;
}
