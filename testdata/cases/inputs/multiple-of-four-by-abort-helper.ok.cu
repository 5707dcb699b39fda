// A helper that aborts makes the channel count a multiple of four, which aligns the second piece.
#include <cstdio>
#include <cstdlib>

static void fail(const char* what) {
  std::fprintf(stderr, "failed: %s\n", what);
  std::abort();
}
#define ENSURE(x) if (!(x)) fail(#x)

__global__ void scale(const float* weight, float4* data, int channels) {
  extern __shared__ char pool[];
  float* weights = reinterpret_cast<float*>(pool);
  float4* row = reinterpret_cast<float4*>(weights + channels);
  for (int c = threadIdx.x; c < channels; c += blockDim.x) weights[c] = weight[c];
  for (int v = threadIdx.x; v < channels / 4; v += blockDim.x) row[v] = data[v];
  __syncthreads();
  for (int v = threadIdx.x; v < channels / 4; v += blockDim.x)
    data[v].x = row[channels / 4 - 1 - v].y * weights[4 * v];
}

void launchScale(const float* weight, float4* data, int channels) {
  ENSURE(channels % 4 == 0);
  ENSURE(channels > 0 && channels <= 4096);
  scale<<<1, 128, 2 * channels * sizeof(float)>>>(weight, data, channels);
}
