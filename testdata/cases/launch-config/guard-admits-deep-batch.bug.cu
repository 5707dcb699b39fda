// An assert bounds a free batch size, which becomes the grid's z axis.
#include <cassert>

__global__ void addBias(float* images, float bias) {
  images[(blockIdx.z * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] += bias;
}

void add_bias(float* images, int batch, float bias) {
  assert(batch > 0 && batch <= 65536);  // expect: cuda-launch-config
  addBias<<<dim3(2, 1, batch), 64>>>(images, bias);  // expect: cuda-launch-config
}
