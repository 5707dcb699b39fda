// One kernel for each kind of evidence. With kFaulty false they are correct, on the same lines and under the same
// launches, which turns the witnesses found in this file into false ones.
constexpr bool kFaulty = true;

namespace {
template <typename T>
__global__ void mirror(const T* in, T* out) {
  __shared__ T tile[128];
  tile[threadIdx.x] = in[threadIdx.x];
  if (!kFaulty) __syncthreads();
  out[threadIdx.x] = 1 +
                     tile[127 - threadIdx.x];
}
}  // namespace

static __global__ void countAfterClear(int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  if (!kFaulty) __syncthreads();
  atomicAdd(&count, out[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = count;
}

__global__ void leftNeighbour(int* data) {
  extern __shared__ int row[];
  const int t = threadIdx.x;
  row[t] = data[t];
  __syncthreads();
  data[t] = row[kFaulty ? t - 1 : t / 2];
}

__global__ void countAsBytes(int* data) {
  extern __shared__ int row[];
  const int used = kFaulty ? 128 : 32;
  if (threadIdx.x < used) row[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = row[threadIdx.x % 32];
}

__global__ void carveAfterFlags(double* data) {
  extern __shared__ __align__(16) char pool[];
  double* values = reinterpret_cast<double*>(pool + (kFaulty ? 4 : 8));
  values[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = values[127 - threadIdx.x];
}

template <int StaticCount>
__global__ void staticAndDynamic(int* data) {
  __shared__ int fixed[kFaulty ? StaticCount : 128];
  extern __shared__ int row[];
  fixed[threadIdx.x] = row[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = fixed[127 - threadIdx.x] + row[threadIdx.x / 2];
}

__global__ void twoArrays(int* data) {
  extern __shared__ int row[];
  int* lower = row;
  int* upper = row + (kFaulty ? 64 : 128);
  lower[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  upper[threadIdx.x] = -1;
  __syncthreads();
  data[threadIdx.x] = lower[127 - threadIdx.x];
}

__global__ void spareSlots(int* data) {
  __shared__ int slots[128];
  if (threadIdx.x < 100) slots[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  const int loaded = static_cast<volatile int*>(slots)[127 - threadIdx.x];
  data[threadIdx.x] = kFaulty || threadIdx.x >= 28 ? loaded : 0;
}

__global__ void barrierForSome(int* data) {
  __shared__ int total;
  if (threadIdx.x == 0) total = data[0];
  if (!kFaulty || threadIdx.x < 64) {
    __syncthreads();
    data[threadIdx.x + 1] = total;
  }
  __syncthreads();
  data[threadIdx.x + 256] = total;
}

// Faulty or not, it crashes before it gets to the race.
__global__ void crashesFirst(int* data) {
  __shared__ int tile[128];
  tile[threadIdx.x] = *reinterpret_cast<volatile int*>(data + (1LL << 40));
  data[threadIdx.x] = tile[127 - threadIdx.x];
}

void launchAll(int* data, double* reals) {
  mirror<<<4, 128>>>(data, data + 128);
  countAfterClear<<<1, 128>>>(data);
  leftNeighbour<<<1, 128, 128 * sizeof(int)>>>(data);
  countAsBytes<<<1, 128, 128>>>(data);
  carveAfterFlags<<<1, 128, 8 + 128 * sizeof(double)>>>(reals);
  staticAndDynamic<1024><<<1, 128, 46 * 1024>>>(data);
  cudaFuncSetAttribute(staticAndDynamic<2048>, cudaFuncAttributeMaxDynamicSharedMemorySize, 226 * 1024);
  staticAndDynamic<2048><<<1, 128, 226 * 1024>>>(data);
  twoArrays<<<1, 128, 256 * sizeof(int)>>>(data);
  spareSlots<<<1, 128>>>(data);
  barrierForSome<<<1, 128>>>(data);
  crashesFirst<<<1, 128>>>(data);
}
