// The second piece starts n bytes after the first, where n floats were meant.
__global__ void blend(const float *x, const float *y, float *out, int n) {
  extern __shared__ char pool[];
  float *a = (float *)pool;
  float *b = (float *)(pool + n); // expect: cuda-smem-overlap
  for (int i = threadIdx.x; i < n; i += blockDim.x) a[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) b[i] = y[i]; // expect: cuda-smem-overlap
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = a[n - 1 - i] + b[i];
}
void run(const float *x, const float *y, float *out, int n) {
  if (n % 4) return;
  blend<<<1, 128, 2 * n * sizeof(float)>>>(x, y, out, n);
}
