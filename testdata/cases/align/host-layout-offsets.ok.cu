// The host lays out the pieces and passes their offsets.
#include <cstdio>
#include <cstdlib>
#include <utility>
#define CK(call)                         \
  do {                                   \
    cudaError_t e_ = (call);             \
    if (e_ != cudaSuccess) {             \
      std::puts(cudaGetErrorString(e_)); \
      std::exit(1);                      \
    }                                    \
  } while (0)
struct Layout {
  unsigned flags, values, total;
};
__global__ void pick(const double* in, double* out, Layout l, int n) {
  extern __shared__ __align__(16) char pool[];
  char* flags = pool + l.flags;
  double* values = reinterpret_cast<double*>(pool + l.values);
  if (threadIdx.x < n) {
    flags[threadIdx.x] = threadIdx.x & 1;
    values[threadIdx.x] = in[threadIdx.x];
  }
  __syncthreads();
  if (threadIdx.x < n) out[threadIdx.x] = flags[n - 1 - threadIdx.x] ? values[n - 1 - threadIdx.x] : 0;
}
struct Planner {
  unsigned top = 0;
  template <class T>
  unsigned add(int n) {
    top = (top + alignof(T) - 1) / alignof(T) * alignof(T);
    return std::exchange(top, top + n * sizeof(T));
  }
};
int main() {
  double *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  Planner p;
  const Layout l{p.add<char>(100), p.add<double>(100), p.top};
  pick<<<1, 128, l.total>>>(in, out, l, 100);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
