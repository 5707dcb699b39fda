// A first kernel computes the length that sizes the second.
// PARTIAL: comes from code that was not followed
#include <cstdio>
#include <cstdlib>
#define CK(call)                         \
  do {                                   \
    cudaError_t e_ = (call);             \
    if (e_ != cudaSuccess) {             \
      std::puts(cudaGetErrorString(e_)); \
      std::exit(1);                      \
    }                                    \
  } while (0)
__global__ void measure(int* length) { *length = 3000; }
__global__ void flip(const int* in, int* out, const int* length) {
  extern __shared__ int row[];
  const int n = *length;
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = row[n - 1 - i];
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  int* length;
  CK(cudaMallocManaged(&length, sizeof(int)));
  *length = 0;
  measure<<<1, 1>>>(length);
  CK(cudaDeviceSynchronize());
  flip<<<1, 256, *length * sizeof(int)>>>(in, out, length);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
