// Each warp carves two private rows, so the step between warps is two rows.
// FINDINGS: 2, the rows that overlap race once at a store and once at a read.
#include <vector>

__global__ void normalise(const int* in, int* out, int width) {
  extern __shared__ int rows[];
  const int lane = threadIdx.x, warp = threadIdx.y;
  int* values = rows + warp * width;  // expect: cuda-smem-overlap|cuda-smem-race
  int* doubled = values + width;  // expect: cuda-smem-overlap|cuda-smem-race
  for (int c = lane; c < width; c += 32) {
    values[c] = in[warp * width + c];  // expect: cuda-smem-overlap|cuda-smem-race
    doubled[c] = 2 * in[warp * width + c];  // expect: cuda-smem-overlap|cuda-smem-race
  }
  __syncwarp();
  for (int c = lane; c < width; c += 32)
    out[warp * width + c] = doubled[width - 1 - c] - values[width - 1 - c];  // expect: cuda-smem-overlap|cuda-smem-race
}

int main() {
  const int width = 64, warps = 4, n = width * warps;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  normalise<<<1, dim3(32, warps), 2 * n * sizeof(int)>>>(in, out, width);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i ^ (width - 1))) return 2;
  return 0;
}
