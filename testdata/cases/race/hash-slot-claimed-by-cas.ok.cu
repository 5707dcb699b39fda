// A compare-and-swap makes one thread the owner of a slot, and only the owner stores beside it.
#include <vector>

__global__ void firstSeen(const int* in, int* out) {
  __shared__ int keys[128], payload[128];
  keys[threadIdx.x] = -1;
  __syncthreads();
  const int key = in[threadIdx.x];
  int slot = key * 7 & 127;
  while (true) {
    const int old = atomicCAS(&keys[slot], -1, key);
    if (old == -1) payload[slot] = 2 * key;
    if (old == -1 || old == key) break;
    slot = (slot + 1) & 127;
  }
  __syncthreads();
  out[threadIdx.x] = payload[slot];
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i % 20;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  firstSeen<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 2 * (i % 20)) return 2;
  return 0;
}
