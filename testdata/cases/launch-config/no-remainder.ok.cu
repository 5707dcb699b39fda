// A second launch takes what is left after the whole blocks, and nothing is left.

constexpr int kThreads = 128;

__global__ void negate(int* values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= -1; }

static void negateAll(int* values, int n) {
  const int whole = n / kThreads, rest = n % kThreads;
  negate<<<whole, kThreads>>>(values);
  if (rest > 0) negate<<<1, rest>>>(values + whole * kThreads);
}

int main() {
  const int n = 640;
  int* values;
  cudaMalloc(&values, n * sizeof(int));
  negateAll(values, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
