// A bitonic sort exchanges with XOR partners and needs a barrier after every pass.
// FINDINGS: 2, each of the two reads in one line is reported.
#include <vector>

template <typename T>
__device__ void exchange(T& a, T& b) {
  const T kept = a;  // expect: cuda-smem-race
  a = b;  // expect: cuda-smem-race
  b = kept;  // expect: cuda-smem-race
}

__global__ void bitonicSort(const int* in, int* out) {
  extern __shared__ int keys[];
  const unsigned t = threadIdx.x;
  keys[t] = in[t];
  __syncthreads();
  for (unsigned k = 2; k <= blockDim.x; k <<= 1) {
    for (unsigned j = k >> 1; j > 0; j >>= 1) {
      const unsigned partner = t ^ j;
      if (partner > t && (keys[t] > keys[partner]) == ((t & k) == 0))  // expect: cuda-smem-race
        exchange(keys[t], keys[partner]);  // expect: cuda-smem-race
    }
    __syncthreads();
  }
  out[t] = keys[t];
}

int main() {
  const int n = 256;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i * 37 % n;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  bitonicSort<<<1, n, n * sizeof(int)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != i) return 2;
  return 0;
}
