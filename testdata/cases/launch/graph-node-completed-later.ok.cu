// A node is added as a placeholder and completed before instantiation.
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
__global__ void blockSum(const int* in, int* out) {
  extern __shared__ int part[];
  part[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  if (threadIdx.x != 0) return;
  int sum = 0;
  for (unsigned i = 0; i < blockDim.x; ++i) sum += part[i];
  out[blockIdx.x] = sum;
}
int main() {
  int *in, *out;
  CK(cudaMalloc(&in, 1 << 22));
  CK(cudaMalloc(&out, 1 << 22));
  CK(cudaMemset(in, 1, 1 << 22));
  void* args[] = {&in, &out};
  cudaKernelNodeParams p{(void*)blockSum, dim3(1), dim3(256), 0, args, nullptr};
  cudaGraph_t g;
  cudaGraphNode_t node;
  cudaGraphExec_t exec;
  CK(cudaGraphCreate(&g, 0));
  CK(cudaGraphAddKernelNode(&node, g, nullptr, 0, &p));
  p.sharedMemBytes = 256 * sizeof(int);
  CK(cudaGraphKernelNodeSetParams(node, &p));
  CK(cudaGraphInstantiate(&exec, g, 0));
  CK(cudaGraphLaunch(exec, 0));
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
}
