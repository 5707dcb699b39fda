// cudaLaunchKernel takes the kernel as a void pointer and its arguments as an array of addresses.
#include <vector>

__global__ void rotate(const float* in, float* out, int count, int by) {
  extern __shared__ float ring[];
  for (int i = threadIdx.x; i < count; i += blockDim.x) ring[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x) out[i] = ring[(i + by) % count];
}

int main() {
  const int n = 1500;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  int count = n, by = 7;
  void* args[] = {&in, &out, &count, &by};
  cudaLaunchKernel((const void*)rotate, dim3(1), dim3(128), args, count * sizeof *in, nullptr);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i + 7) % n) return 2;
  return 0;
}
