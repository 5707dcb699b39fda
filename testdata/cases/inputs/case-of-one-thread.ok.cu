// One case of the dispatch is for a single thread, so one thread is all that it has to be run with.

template <int Threads>
__global__ void rotate(int *data) {
  __shared__ int staged[Threads];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[(threadIdx.x + 1) % Threads];
}

void rotateAll(int *data, int threads) {
  switch (threads) {
  case 1: rotate<1><<<1, threads>>>(data); break;
  case 64: rotate<64><<<1, threads>>>(data); break;
  }
}
