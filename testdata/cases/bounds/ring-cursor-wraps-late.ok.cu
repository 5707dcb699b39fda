// A cursor steps through a ring of three stages and wraps at the end.
#include <vector>

constexpr int kStages = 3, kWidth = 64;

struct Cursor {
  int stage = 0;
  __device__ Cursor& operator++() {
    if (++stage == kStages) stage = 0;
    return *this;
  }
};

__global__ void sumTiles(const int* in, int* out, int tiles) {
  extern __shared__ int ring[];
  Cursor cursor;
  int sum = 0;
  for (int k = 0; k < tiles; ++k, ++cursor) {
    int* slot = ring + cursor.stage * kWidth;
    slot[threadIdx.x] = in[k * kWidth + threadIdx.x];
    __syncthreads();
    sum += slot[kWidth - 1 - threadIdx.x];
  }
  out[threadIdx.x] = sum;
}

int main() {
  const int tiles = 7;
  std::vector<int> hostIn(tiles * kWidth);
  for (int i = 0; i < tiles * kWidth; ++i) hostIn[i] = 2;
  int* in;
  cudaMalloc(&in, tiles * kWidth * sizeof(int));
  cudaMemcpy(in, hostIn.data(), tiles * kWidth * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, kWidth * sizeof(int));
  sumTiles<<<1, kWidth, kStages * kWidth * sizeof(int)>>>(in, out, tiles);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(kWidth);
  if (cudaMemcpy(got.data(), out, kWidth * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < kWidth; ++i)
    if (got[i] != 2 * tiles) return 2;
  return 0;
}
