// Running statistics are kept as one struct per thread, and all fields are merged.
#include <vector>

struct Stats { float sum; int count; };

__global__ void mean(const float* in, float* out, int n) {
  __shared__ Stats stats[64];
  Stats& mine = stats[threadIdx.x];
  mine.sum = 0;
  mine.count = 0;
  for (int i = threadIdx.x; i < n; i += 64) {
    mine.sum += in[i];
    ++mine.count;
  }
  __syncthreads();
  if (threadIdx.x) return;
  Stats all{};
  for (const Stats& s : stats) all = {all.sum + s.sum, all.count + s.count};
  *out = all.sum / all.count;
}

int main() {
  const int n = 200;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 6;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, sizeof(float));
  mean<<<1, 64>>>(in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  float got;
  if (cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost)) return 1;
  return got == 6 ? 0 : 2;
}
