// A lookup table is filled by a helper of a class and then read by every thread.
#include <vector>

class Table {
 public:
  __device__ explicit Table(short* storage) : entries_(storage) {}
  __device__ void fill() {
    for (int i = threadIdx.x; i < 256; i += blockDim.x) entries_[i] = 255 - i;
    __syncthreads();
  }
  __device__ short operator[](unsigned char key) const { return entries_[key]; }

 private:
  short* entries_;
};

__global__ void invert(const int* in, int* out) {
  __shared__ short storage[256];
  Table table(storage);
  table.fill();
  out[threadIdx.x] = table[in[threadIdx.x]];
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 255 - i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  invert<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != i) return 2;
  return 0;
}
