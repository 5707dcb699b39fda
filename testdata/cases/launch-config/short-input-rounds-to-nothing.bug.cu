// The branch for short inputs divides by the block's size too, which gives no block for any of them.

__global__ void negate(int *values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = -values[i];
}

void negateAll(int *values, int n) {
  if (n <= 0) return;
  if (n < 256)
    negate<<<n / 256, 256>>>(values, n); // expect: cuda-launch-config
  else
    negate<<<(n + 255) / 256, 256>>>(values, n);
}
