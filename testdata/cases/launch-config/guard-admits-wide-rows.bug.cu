// A guard bounds a free row width, and each column gets a thread.

__global__ void mirrorRow(float* rows) {
  extern __shared__ float staged[];
  float* row = rows + blockIdx.x * blockDim.x;
  staged[threadIdx.x] = row[threadIdx.x];
  __syncthreads();
  row[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

bool mirror_rows(float* rows, int width) {
  if (width < 1 || width > 2048) return false;  // expect: cuda-launch-config
  mirrorRow<<<8, width, width * sizeof(float)>>>(rows);  // expect: cuda-launch-config
  return true;
}
