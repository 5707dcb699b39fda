// A launcher takes more threads for narrower types. The instantiations for the two narrow types share its launch.

constexpr int kCount = 8192;

template <typename T>
__global__ void clear(T* values) {
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) values[i] = 0;
}

template <typename T>
void clearAll(void* values) {
  constexpr int threads = 4096 / sizeof(T);  // expect: cuda-launch-config
  clear<<<1, threads>>>(static_cast<T*>(values));  // expect: cuda-launch-config
}

int main() {
  void* values;
  cudaMalloc(&values, kCount * sizeof(int));
  clearAll<int>(values);
  clearAll<short>(values);
  clearAll<char>(values);
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
