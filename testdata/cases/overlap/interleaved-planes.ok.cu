// Two pointers one element apart own the even and the odd slots.
#include <vector>

__global__ void conjugateSum(const float* in, float* out) {
  extern __shared__ float pairs[];
  float* re = pairs;
  float* im = pairs + 1;
  const int t = threadIdx.x, other = blockDim.x - 1 - t;
  re[2 * t] = 3 * in[t];
  im[2 * t] = in[t];
  __syncthreads();
  out[t] = re[2 * other] - im[2 * other];
}

int main() {
  const int n = 128;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  conjugateSum<<<1, n, 2 * n * sizeof(float)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 2 * (n - 1 - i)) return 2;
  return 0;
}
