// A stage count that suits a narrow type is also used for a wide one.
#include <vector>

template <typename T>
struct Tiling {
  static constexpr int kTile = 128 * 64;
  static constexpr int kStages = 4;  // expect: cuda-smem-over-limit
  static constexpr int kCount = kStages * kTile;
};

template <typename T>
__global__ void stageAll(T* out) {
  extern __shared__ __align__(8) char raw[];
  T* ring = reinterpret_cast<T*>(raw);
  for (int i = threadIdx.x; i < Tiling<T>::kCount; i += blockDim.x) ring[i] = T(5);
  __syncthreads();
  out[threadIdx.x] = ring[Tiling<T>::kCount - 1 - threadIdx.x];
}

template <typename T>
void run(T* out, int threads) {
  constexpr int bytes = Tiling<T>::kCount * sizeof(T);
  cudaFuncSetAttribute(stageAll<T>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);  // expect: cuda-smem-over-limit
  stageAll<T><<<1, threads, bytes>>>(out);  // expect: cuda-smem-over-limit
}

int main() {
  const int n = 256;
  float* narrow;
  cudaMalloc(&narrow, n * sizeof(float));
  double* out;
  cudaMalloc(&out, n * sizeof(double));
  run(narrow, n);
  run(out, n);  // expect: cuda-smem-over-limit
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<double> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(double), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 5) return 2;
  return 0;
}
