// The dynamic array holds bytes, so a bare count is the right size; a bit set needs even fewer.
#include <vector>

__global__ void reverseText(const char* in, char* out) {
  extern __shared__ char text[];
  text[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = text[blockDim.x - 1 - threadIdx.x];
}

__global__ void keepIfAnyOdd(char* data) {
  extern __shared__ unsigned words[];
  const unsigned odd = __ballot_sync(~0u, data[threadIdx.x] & 1);
  if (threadIdx.x % 32 == 0) words[threadIdx.x / 32] = odd;
  __syncthreads();
  if (words[blockDim.x / 32 - 1] == 0) data[threadIdx.x] = 0;
}

int main() {
  const int n = 96;
  std::vector<char> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  char* in;
  cudaMalloc(&in, n * sizeof(char));
  cudaMemcpy(in, hostIn.data(), n * sizeof(char), cudaMemcpyHostToDevice);
  char* out;
  cudaMalloc(&out, n * sizeof(char));
  reverseText<<<1, n, n>>>(in, out);
  keepIfAnyOdd<<<1, n, n / 8>>>(out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<char> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(char), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1 - i) return 2;
  return 0;
}
