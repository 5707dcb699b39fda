// Two tiles of different shapes follow each other.
#include <cstdio>
#include <cstdlib>
#include <tuple>
#define CK(call)                         \
  do {                                   \
    cudaError_t e_ = (call);             \
    if (e_ != cudaSuccess) {             \
      std::puts(cudaGetErrorString(e_)); \
      std::exit(1);                      \
    }                                    \
  } while (0)
template <class C>
__global__ void product(const int* in, int* out) {
  extern __shared__ int pool[];
  int* a = pool;
  int* b = pool + C::kOffsetB;
  for (int i = threadIdx.x; i < C::M * C::K; i += blockDim.x) a[i] = in[i];
  for (int i = threadIdx.x; i < C::K * C::N; i += blockDim.x) b[i] = in[4096 + i];
  __syncthreads();
  int s = 0;
  for (int k = 0; k < C::K; ++k) s += a[threadIdx.x % C::M * C::K + k] * b[k * C::N + threadIdx.x % C::N];
  out[threadIdx.x] = s;
}
template <int M_, int N_>
struct Config {
  enum { M = M_, N = N_, K = 16, kOffsetB = M * K, kBytes = (M + N) * K * sizeof(int) };
};
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  std::tuple<Config<32, 32>, Config<64, 32>> configs;
  std::apply([&](auto... c) { (product<decltype(c)><<<1, 128, decltype(c)::kBytes>>>(in, out), ...); }, configs);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
