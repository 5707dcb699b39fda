// A race in a template, in a header. TILE comes from the configuration's flags.

template <typename T>
__global__ void mirror(const T* in, T* out) {
  __shared__ T tile[TILE];
  tile[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = tile[TILE - 1 - threadIdx.x];
}
