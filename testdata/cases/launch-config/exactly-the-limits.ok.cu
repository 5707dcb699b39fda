// Each launch is at one limit of the block, the grid or the launch bounds.

__global__ void mark(int* flag) { *flag = 1; }
__global__ void __launch_bounds__(96, 4) markBounded(int* flag) { *flag = 1; }

int main() {
  int* flag;
  cudaMalloc(&flag, sizeof(int));
  mark<<<1, 1024>>>(flag);
  mark<<<1, dim3(1, 1024)>>>(flag);
  mark<<<1, dim3(4, 4, 64)>>>(flag);
  mark<<<dim3(1, 65535), 1>>>(flag);
  mark<<<dim3(1, 1, 65535), 1>>>(flag);
  markBounded<<<1, dim3(32, 3)>>>(flag);
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
