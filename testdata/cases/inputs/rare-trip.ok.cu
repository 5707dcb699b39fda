// One trip in the middle of a long loop uses shared memory.
// PARTIAL: no input or trip that was tried reaches this line
__global__ void checkpoint(float *x) {
  __shared__ float saved[64];
  float sum = 0;
  for (int i = 0; i < 1000000; ++i) {
    sum += x[i];
    if (i == 500000) saved[threadIdx.x] = sum;
  }
  __syncthreads();
  x[threadIdx.x] = saved[63 - threadIdx.x];
}
void run(float *x) { checkpoint<<<1, 64>>>(x); }
