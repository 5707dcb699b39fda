// A kernel runs only as a graph node, whose size is a field of the node's parameters.
#include <vector>

__global__ void flip(const double* in, double* out) {
  extern __shared__ double line[];
  line[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = line[blockDim.x - 1 - threadIdx.x];
}

int main() {
  const int n = 256;
  std::vector<double> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  double* in;
  cudaMalloc(&in, n * sizeof(double));
  cudaMemcpy(in, hostIn.data(), n * sizeof(double), cudaMemcpyHostToDevice);
  double* out;
  cudaMalloc(&out, n * sizeof(double));
  void* args[2] = {&in, &out};
  cudaKernelNodeParams params = {0};
  params.func = (void*)flip;
  params.gridDim = dim3(1, 1, 1);
  params.blockDim = dim3(n, 1, 1);
  params.sharedMemBytes = n * sizeof(double);
  params.kernelParams = args;
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t exec;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, 0);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<double> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(double), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1 - i) return 2;
  return 0;
}
