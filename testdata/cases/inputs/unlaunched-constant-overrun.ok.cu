// Nothing launches this filter; its loop over the taps is the same for every block shape.

constexpr int kTaps = 9;

extern "C" __global__ void filter(const float* weights, const float* in, float* out) {
  __shared__ float taps[kTaps];
  for (int k = threadIdx.x; k < kTaps; k += blockDim.x) taps[k] = weights[k];
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < kTaps; ++k) sum += taps[kTaps - 1 - k] * in[i + k];
  out[i] = sum;
}
