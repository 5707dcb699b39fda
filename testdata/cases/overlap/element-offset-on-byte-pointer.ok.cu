// Scores and their indices are carved from a byte pool; each thread fills both in turn.
#include <vector>

__global__ void pickBetter(const float* in, int* out, int n) {
  extern __shared__ __align__(16) unsigned char pool[];
  float* scores = (float*)pool;
  int* ids = (int*)(pool + n * sizeof(float));
  const int t = threadIdx.x, rival = n - 1 - t;
  scores[t] = in[t];
  __syncthreads();
  ids[t] = t;
  __syncthreads();
  out[t] = scores[t] > scores[rival] ? ids[t] : ids[rival];
}

int main() {
  const int n = 128;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i + 1;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  pickBetter<<<1, n, n * (sizeof(float) + sizeof(int))>>>(in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i < n / 2 ? n - 1 - i : i)) return 2;
  return 0;
}
