// A C wrapper passes on whatever grid and block its unseen caller chose.

#define CU1DBLOCK 256

template <typename Real>
__global__ static void _vec_sum(const Real* v, Real* result, int dim) {
  __shared__ Real ssum[CU1DBLOCK];
  const int tid = threadIdx.x;
  Real tsum = 0;
  for (int j = tid; j < dim; j += CU1DBLOCK) tsum += v[j];
  ssum[tid] = tsum;
  __syncthreads();
  for (int shift = CU1DBLOCK / 2; shift > 0; shift >>= 1) {
    if (tid < shift) ssum[tid] += ssum[tid + shift];
    __syncthreads();
  }
  if (tid == 0) result[blockIdx.x] = ssum[0];
}

extern "C" void vec_sum_float(dim3 grid, dim3 block, const float* v, float* result, int dim) {
  _vec_sum<<<grid, block>>>(v, result, dim);
}
