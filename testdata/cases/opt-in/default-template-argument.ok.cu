// The opt-in and the launch each name an instantiation; one template argument has a default.
#include <vector>

template <typename T, bool Negate = false>
__global__ void reverse(const T* in, T* out, int n) {
  extern __shared__ __align__(8) char bytes[];
  T* row = reinterpret_cast<T*>(bytes);
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = Negate ? -in[i] : in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = row[n - 1 - i];
}

template <bool Negate, typename T>
void launchReverse(const T* in, T* out, int n) {
  constexpr auto attribute = cudaFuncAttributeMaxDynamicSharedMemorySize;
  cudaFuncSetAttribute(reverse<T, Negate>, attribute, n * sizeof(T));
  reverse<T, Negate><<<1, 256, n * sizeof(T)>>>(in, out, n);
}

int main() {
  const int n = 8000;
  std::vector<double> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  double* in;
  cudaMalloc(&in, n * sizeof(double));
  cudaMemcpy(in, hostIn.data(), n * sizeof(double), cudaMemcpyHostToDevice);
  double* out;
  cudaMalloc(&out, n * sizeof(double));
  launchReverse<false>(in, out, n);
  launchReverse<true>(in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<double> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(double), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != i + 1 - n) return 2;
  return 0;
}
