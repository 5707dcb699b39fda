// A loop with barriers runs until a block-wide vote on per-thread data says stop.
#include <vector>

__global__ void spreadMinimum(const int* in, int* out) {
  __shared__ int label[64];
  const int t = threadIdx.x;
  label[t] = in[t];
  __syncthreads();
  bool changed;
  do {
    const int lower = min(label[t], label[(t + 1) % 64]);
    changed = lower != label[t];
    __syncthreads();
    label[t] = lower;
  } while (__syncthreads_or(changed));
  out[t] = label[t];
}

int main() {
  const int n = 64;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i + 3;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  spreadMinimum<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 3) return 2;
  return 0;
}
