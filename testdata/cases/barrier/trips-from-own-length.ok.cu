// Each thread loads its own length, and the loop that stages the weights holds barriers.
#include <vector>

__global__ void weightedPrefix(const int* lengths, const int* weights, int* out, int longest) {
  __shared__ int weight;
  __shared__ int sums[64];
  const int length = lengths[threadIdx.x];
  int sum = 0;
  for (int k = 0; k < longest; ++k) {
    if (threadIdx.x == 0) weight = weights[k];
    __syncthreads();
    if (k < length) sum += weight;
    __syncthreads();
  }
  sums[threadIdx.x] = sum;
  __syncthreads();
  out[threadIdx.x] = sums[63 - threadIdx.x];
}

int main() {
  const int n = 64, longest = 5;
  std::vector<int> hostLengths(n);
  for (int i = 0; i < n; ++i) hostLengths[i] = i < 32 ? longest : 2;
  int* lengths;
  cudaMalloc(&lengths, n * sizeof(int));
  cudaMemcpy(lengths, hostLengths.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  std::vector<int> hostWeights(longest);
  for (int i = 0; i < longest; ++i) hostWeights[i] = 10;
  int* weights;
  cudaMalloc(&weights, longest * sizeof(int));
  cudaMemcpy(weights, hostWeights.data(), longest * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  weightedPrefix<<<1, n>>>(lengths, weights, out, longest);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i < 32 ? 20 : 50)) return 2;
  return 0;
}
