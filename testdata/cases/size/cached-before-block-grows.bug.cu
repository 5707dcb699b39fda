// A plan caches its byte count, and a later tuning step widens the block.
#include <vector>

struct Plan {
  int width = 32, height = 2;
  size_t bytes = 0;
  dim3 block() const { return dim3(width, height); }
  void measure() { bytes = sizeof(int) * width * height; }
  void fit(int rows) {
    while (height < rows && width * height < 512) height *= 2;
  }
};

__global__ void flipRows(const int* in, int* out) {
  extern __shared__ int rows[];
  const int at = threadIdx.y * blockDim.x + threadIdx.x;
  rows[at] = in[at];  // expect: cuda-smem-out-of-bounds
  __syncthreads();
  out[at] = rows[(blockDim.y - 1 - threadIdx.y) * blockDim.x + threadIdx.x];  // expect: cuda-smem-out-of-bounds
}

int main() {
  const int rows = 16, n = rows * 32;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i / 32;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  Plan plan;
  plan.measure();
  plan.fit(rows);
  const Plan chosen = plan;
  flipRows<<<1, chosen.block(), chosen.bytes>>>(in, out);  // expect: cuda-smem-out-of-bounds
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != rows - 1 - i / 32) return 2;
  return 0;
}
