// A second launch takes what is left after the whole blocks, and nothing is left.

constexpr int kThreads = 128;

__global__ void negate(int* values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= -1; }

static void negateAll(int* values, int n) {
  const int whole = n / kThreads, rest = n % kThreads;  // expect: cuda-launch-config
  negate<<<whole, kThreads>>>(values);
  negate<<<1, rest>>>(values + whole * kThreads);  // expect: cuda-launch-config
}

int main() {
  const int n = 640;
  int* values;
  cudaMalloc(&values, n * sizeof(int));
  negateAll(values, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
