// The number of tiles is unknown, and the loop reloads the tile on each trip.

__global__ void attract(const float* x, float* force, int n) {
  __shared__ float others[128];
  const int i = blockIdx.x * 128 + threadIdx.x;
  const float mine = i < n ? x[i] : 0.0f;
  float sum = 0;
  for (int first = 0; first < n; first += 128) {
    others[threadIdx.x] = first + threadIdx.x < n ? x[first + threadIdx.x] : 0.0f;  // expect: cuda-smem-race
    __syncthreads();
    for (int j = 0; j < min(128, n - first); ++j) sum += others[j] - mine;  // expect: cuda-smem-race
  }
  if (i < n) force[i] = sum;
}

extern "C" void cuda_attract(const float* x, float* force, int n) {
  attract<<<(n + 127) / 128, 128>>>(x, force, n);
}
