// The only call of wide() is under a constant test, so it never runs.
__global__ void k(int *out) {
  __shared__ int a[64];
  a[threadIdx.x] = out[0];
}
static void wide(int *out) { k<<<1, 256>>>(out); }
void run(int *out) {
  if (sizeof(int) == 8) wide(out);
  k<<<1, 64>>>(out);
}
