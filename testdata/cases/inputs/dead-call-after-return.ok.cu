// The only call of wide() comes after a return, so it never runs.
__global__ void k(int *out) {
  __shared__ int a[64];
  a[threadIdx.x] = out[0];
}
static void wide(int *out) { k<<<1, 256>>>(out); }
void run(int *out) {
  k<<<1, 64>>>(out);
  return;
  wide(out);
}
