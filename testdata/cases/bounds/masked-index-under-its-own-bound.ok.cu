// The test keeps the masked index below 64.
__global__ void k(const int *in, int *out) {
  extern __shared__ int a[];
  int t = threadIdx.x, x = in[t];
  a[t] = x;
  __syncthreads();
  if (t == 18 && (x & 127) < 64) out[t] = a[x & 127];
}
void run(const int *in, int *out) { k<<<1, 64, 320>>>(in, out); }
