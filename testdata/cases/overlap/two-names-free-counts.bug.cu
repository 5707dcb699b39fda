// Two extern arrays of free lengths both start at byte 0.
__global__ void gather(const float *x, const int *order, float *out, int values, int picks) {
  extern __shared__ float table[];
  extern __shared__ int slots[];
  for (int i = threadIdx.x; i < values; i += blockDim.x) table[i] = x[i];
  for (int i = threadIdx.x; i < picks; i += blockDim.x) slots[i] = order[i]; // expect: cuda-smem-overlap
  __syncthreads();
  for (int i = threadIdx.x; i < min(values, picks); i += blockDim.x) out[i] = table[i] + slots[i]; // expect: cuda-smem-overlap
}
void run(const float *x, const int *order, float *out, int values, int picks) {
  gather<<<1, 128, values * sizeof(float) + picks * sizeof(int)>>>(x, order, out, values, picks);
}
