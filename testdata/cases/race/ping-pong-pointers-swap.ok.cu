// A relaxation sweeps from one buffer into the other, and the pointers trade places.
#include <vector>

__global__ void relax(const int* in, int* out, int sweeps) {
  __shared__ int a[128], b[128];
  int *from = a, *to = b;
  const int t = threadIdx.x;
  from[t] = in[t];
  __syncthreads();
  while (sweeps--) {
    to[t] = from[(t + 33) % 128] + 1;
    __syncthreads();
    int* spare = from;
    from = to;
    to = spare;
  }
  out[t] = from[t];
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
  relax<<<1, n>>>(in, out, 5);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i + 5 * 33) % n + 5) return 2;
  return 0;
}
