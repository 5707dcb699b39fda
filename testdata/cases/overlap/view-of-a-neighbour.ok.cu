// Shifted views of one line are read after the line is updated through the centre view.
#include <vector>

__global__ void secondDifference(const int* in, int* out) {
  extern __shared__ int line[];
  int *left = line, *centre = line + 1, *right = line + 2;
  const int t = threadIdx.x;
  left[t] = 0;
  if (t < 2) right[blockDim.x - 1 - t] = 0;
  __syncthreads();
  centre[t] = in[t];
  __syncthreads();
  out[t] = left[t] + right[t] - 2 * centre[t];
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 5;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  secondDifference<<<1, n, (n + 2) * sizeof(int)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i == 0 || i == n - 1 ? -5 : 0)) return 2;
  return 0;
}
