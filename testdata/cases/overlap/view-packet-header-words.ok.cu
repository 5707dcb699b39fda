// A view of words patches a buffer of bytes.
#include <cstdio>
#include <cstdlib>
__global__ void k(const unsigned char* in, unsigned char* out, unsigned* sums) {
  extern __shared__ unsigned char pkt[];
  int t = threadIdx.x;
  pkt[t] = in[t];
  __syncthreads();
  unsigned* fields = (unsigned*)(pkt + 16);
  if (t < 4) fields[t] = sums[t];
  __syncthreads();
  out[t] = pkt[t];
  if (t == 0) sums[8] = fields[0] ^ fields[3];
}
int main() {
  char* d;
  cudaMalloc(&d, 1 << 24);
  cudaMemset(d, 0, 1 << 24);
  char* o;
  cudaMalloc(&o, 1 << 24);
  cudaMemset(o, 0, 1 << 24);
  unsigned* s;
  cudaMalloc(&s, 1 << 24);
  cudaMemset(s, 0, 1 << 24);
  k<<<1, 128, 128>>>((unsigned char*)d, (unsigned char*)o, s);
}
