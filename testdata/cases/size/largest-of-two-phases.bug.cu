// Logits and then per-warp outputs use the same bytes, so the size is the larger of the two.
#include <algorithm>
#include <vector>

constexpr int kWarps = 4, kHead = 96;

__global__ void attend(const float* in, float* out, int tokens) {
  extern __shared__ float scratch[];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  for (int i = threadIdx.x; i < tokens; i += blockDim.x) scratch[i] = in[i];
  __syncthreads();
  float weight = 0;
  for (int i = warp; i < tokens; i += kWarps) weight += scratch[i];
  __syncthreads();
  for (int d = lane; d < kHead; d += 32) scratch[warp * kHead + d] = weight;  // expect: cuda-smem-out-of-bounds
  __syncthreads();
  if (threadIdx.x >= kHead) return;
  float sum = 0;
  for (int w = 0; w < kWarps; ++w) sum += scratch[w * kHead + threadIdx.x];  // expect: cuda-smem-out-of-bounds
  out[threadIdx.x] = sum;
}

int main() {
  const int tokens = 160;
  std::vector<float> hostIn(tokens);
  for (int i = 0; i < tokens; ++i) hostIn[i] = 1;
  float* in;
  cudaMalloc(&in, tokens * sizeof(float));
  cudaMemcpy(in, hostIn.data(), tokens * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, kHead * sizeof(float));
  const int logitBytes = tokens * sizeof(float);
  const int outputBytes = (kWarps / 2) * kHead * sizeof(float);  // expect: cuda-smem-out-of-bounds
  attend<<<1, kWarps * 32, std::max(logitBytes, outputBytes)>>>(in, out, tokens);  // expect: cuda-smem-out-of-bounds
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(kHead);
  if (cudaMemcpy(got.data(), out, kHead * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < kHead; ++i)
    if (got[i] != tokens) return 2;
  return 0;
}
