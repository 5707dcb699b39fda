// Negative indices and wrapped unsigned tests stay inside the array.
#include <vector>

__global__ void smooth(const int* in, int* out) {
  __shared__ int storage[2 + 128];
  int* line = storage + 2;
  const int t = threadIdx.x;
  line[t] = in[t];
  if (t < 2) line[-1 - t] = -1 - t;
  __syncthreads();
  const unsigned before = threadIdx.x - 5;
  const int far = before < 128 ? line[before] : t - 5;
  out[t] = line[t - 2] - far;
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  smooth<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 3) return 2;
  return 0;
}
