// Sizes for which no block is resident are skipped.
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
__global__ void reverseRow(const int* in, int* out, int n) {
  extern __shared__ int row[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = row[n - 1 - i];
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  for (int n : {4096, 12288, 20000, 100000}) {
    int resident = 0;
    if (cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, reverseRow, 256, n * sizeof(int)) != cudaSuccess ||
        resident == 0) {
      cudaGetLastError();
      continue;
    }
    reverseRow<<<1, 256, n * sizeof(int)>>>(in, out, n);
  }
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
