// Each thread stores at its key's rank; ranks come from data and never coincide.
#include <vector>

__global__ void rankSort(const int* in, int* out) {
  __shared__ int keys[128], sorted[128];
  const int t = threadIdx.x, key = in[t];
  keys[t] = key;
  __syncthreads();
  int rank = 0;
  for (int j = 0; j < 128; ++j) rank += keys[j] < key || (keys[j] == key && j < t);
  sorted[rank] = key;
  __syncthreads();
  out[t] = sorted[t];
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i * 29 % n;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  rankSort<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != i) return 2;
  return 0;
}
