// Each row of a tall table gets a block. Only the grid's x axis goes past 65535.

constexpr int kColumns = 32;

__global__ void subtractFirst(float* table) {
  __shared__ float first;
  float* row = table + blockIdx.y * kColumns;
  if (threadIdx.x == 0) first = row[0];
  __syncthreads();
  row[threadIdx.x] -= first;
}

int main() {
  const int rows = 65536;
  float* table;
  cudaMalloc(&table, rows * kColumns * sizeof(float));
  subtractFirst<<<dim3(1, rows), kColumns>>>(table);  // expect: cuda-launch-config
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
