// A binary search and a linked walk index shared arrays by values that come from data.
#include <vector>

__global__ void locate(const int* edges, const int* in, int* out) {
  __shared__ int sorted[64];
  __shared__ unsigned char parent[64];
  sorted[threadIdx.x] = edges[threadIdx.x];
  parent[threadIdx.x] = threadIdx.x & ~7u;
  __syncthreads();
  const int key = in[threadIdx.x];
  int lo = 0, hi = 64;
  while (hi - lo > 1) {
    const int mid = (lo + hi) / 2;
    if (sorted[mid] <= key) lo = mid;
    else hi = mid;
  }
  while (parent[lo] != lo) lo = parent[lo];
  out[threadIdx.x] = lo;
}

int main() {
  const int n = 64;
  std::vector<int> hostEdges(n);
  for (int i = 0; i < n; ++i) hostEdges[i] = 10 * i;
  int* edges;
  cudaMalloc(&edges, n * sizeof(int));
  cudaMemcpy(edges, hostEdges.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 10 * i + 3;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  locate<<<1, n>>>(edges, in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != i / 8 * 8) return 2;
  return 0;
}
