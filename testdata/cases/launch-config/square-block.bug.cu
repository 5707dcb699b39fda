// A square block covers a matrix. Each side is within its axis's limit, and the kernel has no shared memory.

constexpr int kSide = 48;  // expect: cuda-launch-config

__global__ void identity(float* matrix, int n) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n) matrix[row * n + column] = row == column;
}

int main() {
  const int n = 192;
  float* matrix;
  cudaMalloc(&matrix, n * n * sizeof(float));
  const dim3 block(kSide, kSide);  // expect: cuda-launch-config
  identity<<<dim3(n / kSide, n / kSide), block>>>(matrix, n);  // expect: cuda-launch-config
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
