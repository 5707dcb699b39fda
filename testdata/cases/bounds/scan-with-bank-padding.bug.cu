// A work-efficient scan spreads its indices to avoid bank conflicts, which needs spare slots.
#include <vector>

#define N 256
#define SPREAD(i) ((i) + ((i) >> 5))

__global__ void inclusiveScan(const int* in, int* out) {
  __shared__ int temp[N];  // expect: cuda-smem-out-of-bounds
  const int t = threadIdx.x;
  for (int i = t; i < N; i += N / 2) temp[SPREAD(i)] = in[i];  // expect: cuda-smem-out-of-bounds
  for (int step = 1; step < N; step <<= 1) {
    __syncthreads();
    const int i = (t + 1) * 2 * step - 1;
    if (i < N) temp[SPREAD(i)] += temp[SPREAD(i - step)];  // expect: cuda-smem-out-of-bounds
  }
  for (int step = N / 4; step > 0; step >>= 1) {
    __syncthreads();
    const int i = (t + 1) * 2 * step - 1;
    if (i + step < N) temp[SPREAD(i + step)] += temp[SPREAD(i)];  // expect: cuda-smem-out-of-bounds
  }
  __syncthreads();
  for (int i = t; i < N; i += N / 2) out[i] = temp[SPREAD(i)];  // expect: cuda-smem-out-of-bounds
}

int main() {
  std::vector<int> hostIn(N);
  for (int i = 0; i < N; ++i) hostIn[i] = 1;
  int* in;
  cudaMalloc(&in, N * sizeof(int));
  cudaMemcpy(in, hostIn.data(), N * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, N * sizeof(int));
  inclusiveScan<<<1, N / 2>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(N);
  if (cudaMemcpy(got.data(), out, N * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < N; ++i)
    if (got[i] != i + 1) return 2;
  return 0;
}
