// No u has both i < u % 4 and i == u, so the store never runs.
__global__ void k(const int *in, int *out) {
  __shared__ int a[64];
  int u = in[0];
  for (int i = 0; i < u % 4; ++i)
    if (i == u) a[threadIdx.x] = 1;
}
void run(const int *in, int *out) { k<<<1, 128>>>(in, out); }
