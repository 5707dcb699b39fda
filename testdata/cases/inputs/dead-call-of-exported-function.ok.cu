// The only call of wide() is under a constant test, so it is no entry, although it is not static.
__global__ void fill(int *out) {
  __shared__ int slots[64];
  slots[threadIdx.x] = out[0];
}
void wide(int *out) { fill<<<1, 256>>>(out); }
void run(int *out) {
  if (sizeof(int) == 8) wide(out);
  fill<<<1, 64>>>(out);
}
