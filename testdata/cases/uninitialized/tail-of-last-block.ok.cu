// The last block is partial, and its tree minimum still reads every slot.
#include <cfloat>
#include <vector>


__global__ void blockMin(const float* in, float* out, int n) {
  __shared__ float s[128];
  const int t = threadIdx.x, i = blockIdx.x * 128 + t;
  if (i < n) s[t] = in[i];
  else s[t] = FLT_MAX;
  __syncthreads();
  for (int half = 64; half >= 1; half /= 2) {
    if (t < half) s[t] = fminf(s[t], s[t + half]);
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

int main() {
  const int n = 300, blocks = (n + 127) / 128;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i + 1;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, blocks * sizeof(float));
  blockMin<<<blocks, 128>>>(in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(blocks);
  if (cudaMemcpy(got.data(), out, blocks * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < blocks; ++i)
    if (got[i] != 128 * i + 1) return 2;
  return 0;
}
