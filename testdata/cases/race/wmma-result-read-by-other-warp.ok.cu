// Each warp stores an accumulator fragment, and the block adds the fragments up.
#include <cuda_fp16.h>
#include <mma.h>
#include <vector>

namespace wmma = nvcuda::wmma;

__global__ void splitK(float* out) {
  __shared__ __align__(32) half ones[256];
  __shared__ __align__(32) float partial[2][256];
  for (int i = threadIdx.x; i < 256; i += 64) ones[i] = __float2half(1.0f);
  __syncthreads();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::fill_fragment(c, 0.0f);
  wmma::load_matrix_sync(a, ones, 16);
  wmma::load_matrix_sync(b, ones, 16);
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(partial[threadIdx.x / 32], c, 16, wmma::mem_row_major);
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += 64) out[i] = partial[0][i] + partial[1][i];
}

int main() {
  const int n = 256;
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  splitK<<<1, 64>>>(out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 32) return 2;
  return 0;
}
