// A switch on an unknown element type launches one instantiation per case.

template <typename T>
__global__ void swapPairs(void* data) {
  extern __shared__ __align__(8) unsigned char raw[];
  T* tile = reinterpret_cast<T*>(raw);
  T* mine = static_cast<T*>(data) + blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = *mine;
  __syncthreads();
  *mine = tile[threadIdx.x ^ 1];
}

enum class Type { Int16, Float32, Float64 };

void swap_pairs(void* data, Type type, int blocks, cudaStream_t stream) {
  switch (type) {
    case Type::Int16: swapPairs<short><<<blocks, 128, 128 * 2, stream>>>(data); break;
    case Type::Float32: swapPairs<float><<<blocks, 128, 128 * 4, stream>>>(data); break;
    case Type::Float64: swapPairs<double><<<blocks, 128, 128 * 8, stream>>>(data); break;
  }
}
