// Values and indices are carved from a byte array.
__global__ void argmax(const float* in, int* out) {
  extern __shared__ __align__(16) char raw[];
  float* val = (float*)raw;
  int* idx = (int*)(raw + blockDim.x * sizeof(float));
  int t = threadIdx.x;
  val[t] = in[t];
  idx[t] = t;
  __syncthreads();
  for (int s = blockDim.x / 2; s; s >>= 1) {
    if (t < s && val[t + s] > val[t]) {
      val[t] = val[t + s];
      idx[t] = idx[t + s];
    }
    __syncthreads();
  }
  if (!t) *out = idx[0];
}

int main() {
  float* fin;
  cudaMalloc(&fin, 65536 * sizeof(float));
  static float hfin[65536];
  for (int i = 0; i < 65536; ++i) hfin[i] = i % 17 * 0.25f;
  cudaMemcpy(fin, hfin, sizeof hfin, cudaMemcpyHostToDevice);
  int* iout;
  cudaMalloc(&iout, 65536 * sizeof(int));
  argmax<<<1, 128, 128 * 8>>>(fin, iout);
  return cudaDeviceSynchronize() != cudaSuccess;
}
