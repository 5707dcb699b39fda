// Only one value of a parameter leads to the code that lacks its barrier.
__global__ void arrange(float *x, int layout) {
  __shared__ float line[128];
  if (layout != 7) return;
  line[threadIdx.x] = x[threadIdx.x];
  x[threadIdx.x] = line[127 - threadIdx.x]; // expect: cuda-smem-race
}
void run(float *x, int layout) { arrange<<<1, 128>>>(x, layout); }
