// The main loop's and the epilogue's storage form a union, and the epilogue needs the bias.
#include <vector>

struct MainLoop { float bias[64]; float tile[128]; };
struct Epilogue { float result[128]; };
union Storage {
  MainLoop loop;  // expect: cuda-smem-overlap
  Epilogue epilogue;  // expect: cuda-smem-overlap
};

__global__ void addBias(const float* in, float* out) {
  __shared__ Storage s;
  const int t = threadIdx.x;
  if (t < 64) s.loop.bias[t] = 1000.0f;  // expect: cuda-smem-overlap
  s.loop.tile[t] = in[t];
  __syncthreads();
  const float value = s.loop.tile[127 - t];
  __syncthreads();
  s.epilogue.result[t] = value;  // expect: cuda-smem-overlap
  __syncthreads();
  const float bias = s.loop.bias[t / 2];  // expect: cuda-smem-overlap
  out[t] = s.epilogue.result[127 - t] + bias;  // expect: cuda-smem-overlap
}

int main() {
  const int n = 128;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  addBias<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != i + 1000) return 2;
  return 0;
}
