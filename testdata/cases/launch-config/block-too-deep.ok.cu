// A block of 512 threads has one axis for 128 bands. The z axis holds only 64.

constexpr int kBands = 128, kPixels = 4;

__global__ void calibrate(float* samples, const float* gain) {
  const int band = threadIdx.x, pixel = blockIdx.x * kPixels + threadIdx.z;
  samples[pixel * kBands + band] *= gain[band];
}

int main() {
  float *samples, *gain;
  cudaMalloc(&samples, 16 * kPixels * kBands * sizeof(float));
  cudaMalloc(&gain, kBands * sizeof(float));
  calibrate<<<16, dim3(kBands, 1, kPixels)>>>(samples, gain);
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
