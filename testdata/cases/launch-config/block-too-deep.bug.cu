// A block of 512 threads has one axis for 128 bands. The z axis holds only 64.

constexpr int kBands = 128, kPixels = 4;

__global__ void calibrate(float* samples, const float* gain) {
  const int band = threadIdx.z, pixel = blockIdx.x * kPixels + threadIdx.x;
  samples[pixel * kBands + band] *= gain[band];
}

int main() {
  float *samples, *gain;
  cudaMalloc(&samples, 16 * kPixels * kBands * sizeof(float));
  cudaMalloc(&gain, kBands * sizeof(float));
  calibrate<<<16, dim3(kPixels, 1, kBands)>>>(samples, gain);  // expect: cuda-launch-config
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
