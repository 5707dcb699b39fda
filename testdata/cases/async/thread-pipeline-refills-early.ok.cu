// A per-thread cuda::pipeline says nothing about other threads that still read the tile.
#include <cuda/pipeline>
#include <vector>


__global__ void sumTiles(const int* in, int* out, int tiles) {
  __shared__ int tile[128];
  cuda::pipeline<cuda::thread_scope_thread> pipe = cuda::make_pipeline();
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    pipe.producer_acquire();
    cuda::memcpy_async(&tile[threadIdx.x], &in[k * 128 + threadIdx.x], sizeof(int), pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    __syncthreads();
    sum += tile[127 - threadIdx.x];
    pipe.consumer_release();
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

int main() {
  const int n = 128, tiles = 4;
  std::vector<int> hostIn(tiles * n);
  for (int i = 0; i < tiles * n; ++i) hostIn[i] = i / n + 1;
  int* in;
  cudaMalloc(&in, tiles * n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), tiles * n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  sumTiles<<<1, n>>>(in, out, tiles);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 10) return 2;
  return 0;
}
