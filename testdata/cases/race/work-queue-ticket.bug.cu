// A persistent block's first thread draws a ticket and publishes it through one shared word.
#include <vector>

__global__ void drainQueue(int* next, int jobs, int* out) {
  __shared__ int ticket;
  for (;;) {
    if (threadIdx.x == 0) ticket = atomicAdd(next, 1);  // expect: cuda-smem-race
    __syncthreads();
    const int job = ticket;  // expect: cuda-smem-race
    if (job >= jobs) break;
    out[job * blockDim.x + threadIdx.x] = job;
  }
}

int main() {
  const int jobs = 12, threads = 128;
  std::vector<int> hostNext(1);
  for (int i = 0; i < 1; ++i) hostNext[i] = 0;
  int* next;
  cudaMalloc(&next, sizeof(int));
  cudaMemcpy(next, hostNext.data(), sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, jobs * threads * sizeof(int));
  drainQueue<<<2, threads>>>(next, jobs, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(jobs * threads);
  if (cudaMemcpy(got.data(), out, jobs * threads * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < jobs * threads; ++i)
    if (got[i] != i / threads) return 2;
  return 0;
}
