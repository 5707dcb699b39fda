// Kernel traits publish both an element count and a byte count.
#include <vector>

template <typename Element_, int M, int N>
struct TileTraits {
  using Element = Element_;
  static constexpr int kM = M, kN = N, kPitch = N + 1;
  static constexpr int kSmemCount = kM * kPitch;
  static constexpr int kSmemSize = kSmemCount * sizeof(Element);
};

template <typename Traits, typename E = typename Traits::Element>
__global__ void transpose(const E* in, E* out) {
  extern __shared__ char smem_[];
  E* tile = reinterpret_cast<E*>(smem_);
  tile[threadIdx.y * Traits::kPitch + threadIdx.x] = in[threadIdx.y * Traits::kN + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * Traits::kN + threadIdx.x] = tile[threadIdx.x * Traits::kPitch + threadIdx.y];
}

int main() {
  const int n = 256;
  std::vector<short> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  short* in;
  cudaMalloc(&in, n * sizeof(short));
  cudaMemcpy(in, hostIn.data(), n * sizeof(short), cudaMemcpyHostToDevice);
  short* out;
  cudaMalloc(&out, n * sizeof(short));
  using Traits = TileTraits<short, 16, 16>;
  constexpr size_t smem_size = Traits::kSmemSize;
  transpose<Traits><<<1, dim3(Traits::kN, Traits::kM), smem_size>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<short> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(short), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != i % 16 * 16 + i / 16) return 2;
  return 0;
}
