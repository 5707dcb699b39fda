// The host lays out row offsets and 64-bit sums, and passes the byte offsets in a struct.
#include <cstdint>
#include <vector>

struct Layout { unsigned starts, sums, total; };

static Layout layoutFor(int rows) {
  Layout l{};
  l.sums = l.starts + (rows + 1) * sizeof(int32_t);  // expect: cuda-smem-misaligned
  l.total = l.sums + rows * sizeof(int64_t);
  return l;
}

__global__ void rowLengths(const int32_t* in, int64_t* out, Layout layout) {
  extern __shared__ __align__(16) char pool[];
  auto* starts = reinterpret_cast<int32_t*>(pool + layout.starts);
  auto* sums = reinterpret_cast<int64_t*>(pool + layout.sums);  // expect: cuda-smem-misaligned
  for (unsigned i = threadIdx.x; i <= blockDim.x; i += blockDim.x) starts[i] = in[i];
  __syncthreads();
  sums[threadIdx.x] = starts[threadIdx.x + 1] - starts[threadIdx.x];  // expect: cuda-smem-misaligned
  __syncthreads();
  out[threadIdx.x] = sums[threadIdx.x ^ 1];  // expect: cuda-smem-misaligned
}

int main() {
  const int rows = 64;
  std::vector<int32_t> hostIn(rows + 1);
  for (int i = 0; i < rows + 1; ++i) hostIn[i] = 5 * i;
  int32_t* in;
  cudaMalloc(&in, (rows + 1) * sizeof(int32_t));
  cudaMemcpy(in, hostIn.data(), (rows + 1) * sizeof(int32_t), cudaMemcpyHostToDevice);
  int64_t* out;
  cudaMalloc(&out, rows * sizeof(int64_t));
  const Layout layout = layoutFor(rows);
  rowLengths<<<1, rows, layout.total>>>(in, out, layout);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int64_t> got(rows);
  if (cudaMemcpy(got.data(), out, rows * sizeof(int64_t), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < rows; ++i)
    if (got[i] != 5) return 2;
  return 0;
}
