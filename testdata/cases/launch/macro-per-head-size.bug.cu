// A macro launches one instantiation per head size, with a size worked out in each case.
#include <vector>

template <int HEAD>
__global__ void mirrorHead(const float* in, float* out) {
  extern __shared__ char shared_mem[];
  float* q = reinterpret_cast<float*>(shared_mem);
  for (int i = threadIdx.x; i < HEAD; i += blockDim.x) q[i] = in[i];  // expect: cuda-smem-out-of-bounds
  __syncthreads();
  for (int i = threadIdx.x; i < HEAD; i += blockDim.x) out[i] = q[HEAD - 1 - i];  // expect: cuda-smem-out-of-bounds
}

#define LAUNCH_HEAD(HEAD, PADDED) mirrorHead<HEAD><<<1, 32, (PADDED) * sizeof(float)>>>(in, out)  // expect: cuda-smem-out-of-bounds

static void mirror_head(const float* in, float* out, int head_size) {
  switch (head_size) {
    case 64: LAUNCH_HEAD(64, 64); break;
    case 80: LAUNCH_HEAD(80, 96); break;
    case 112: LAUNCH_HEAD(112, 96); break;  // expect: cuda-smem-out-of-bounds
    default: break;
  }
}

int main() {
  const int n = 112;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  mirror_head(in, out, 64);
  mirror_head(in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1 - i) return 2;
  return 0;
}
