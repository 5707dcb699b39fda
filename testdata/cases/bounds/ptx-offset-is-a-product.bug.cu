// A PTX address skips two rows of a tile that has only two.
__global__ void secondRow(int *data) {
  __shared__ int tile[2][64];
  tile[0][threadIdx.x] = tile[1][threadIdx.x] = data[threadIdx.x];
  unsigned own = static_cast<unsigned>(__cvta_generic_to_shared(&tile[0][threadIdx.x]));
  int value;
  asm volatile("ld.shared.b32 %0, [%1 + 2 * 64 * 4];" : "=r"(value) : "r"(own) : "memory"); // expect: cuda-smem-out-of-bounds
  data[threadIdx.x] = value;
}

int main() {
  int *data;
  cudaMalloc(&data, 64 * sizeof(int));
  secondRow<<<1, 64>>>(data);
  return cudaDeviceSynchronize() != cudaSuccess;
}
