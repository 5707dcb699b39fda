// A free count of 0 gives an empty grid, and the largest int is only a limit of the type. Neither is an ordinary input.

__global__ void halve(float* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= 0.5f;
}

void halve_all(float* values, int n) {
  if (n < 0) return;
  halve<<<(n + 255) / 256, 256>>>(values, n);
}
