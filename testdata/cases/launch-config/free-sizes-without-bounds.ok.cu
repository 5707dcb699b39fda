// Nothing bounds the width or the height, so a block or a grid that is too large is only possible.

__global__ void fillRows(float* image, float value) { image[blockIdx.y * blockDim.x + threadIdx.x] = value; }

cudaError_t fill_image(float* image, int width, int height, float value) {
  fillRows<<<dim3(1, height), width>>>(image, value);
  return cudaGetLastError();
}
