// A helper with a thread for each element is called only in a branch that this length never takes.

__global__ void increment(int* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) ++values[i];
}

template <int Length>
void inOneBlock(int* values) {
  increment<<<1, Length>>>(values, Length);
}

template <int Length>
void incrementAll(int* values) {
  if (Length <= 1024)
    inOneBlock<Length>(values);
  else
    increment<<<(Length + 255) / 256, 256>>>(values, Length);
}

int main() {
  int* values;
  cudaMalloc(&values, 5000 * sizeof(int));
  incrementAll<5000>(values);
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
