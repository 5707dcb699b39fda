// One mode reads its neighbour's element, and another mode has the barrier.
__global__ void shift(float *x, int mode) {
  __shared__ float line[128];
  line[threadIdx.x] = x[threadIdx.x];
  if (mode != 3) __syncthreads();
  x[threadIdx.x] = line[127 - threadIdx.x]; // expect: cuda-smem-race
}
void run(float *x, int mode) { shift<<<1, 128>>>(x, mode); }
