// A fold expression picks the instantiation whose width equals the block size.
#include <utility>
#include <vector>

template <int Width>
__global__ void reverse(const int* in, int* out) {
  __shared__ int tile[Width];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[Width - 1 - threadIdx.x];
}

template <int... Widths>
bool dispatch(int width, const int* in, int* out) {
  auto attempt = [&](auto tag) {
    if (width != decltype(tag)::value) return false;
    reverse<decltype(tag)::value><<<1, width>>>(in, out);
    return true;
  };
  return (attempt(std::integral_constant<int, Widths>{}) || ...);
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  if (!dispatch<32, 64, 128, 256>(n, in, out)) return 1;
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1 - i) return 2;
  return 0;
}
