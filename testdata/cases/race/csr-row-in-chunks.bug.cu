// One block walks a sparse row in chunks; the trip count comes from the row offsets.
#include <vector>

constexpr int kChunk = 64;

__global__ void rowSums(const int* rowStart, const int* values, int* out) {
  __shared__ int chunk[kChunk];
  const int begin = rowStart[blockIdx.x], end = rowStart[blockIdx.x + 1];
  int sum = 0;
  for (int base = begin; base < end; base += kChunk) {
    const int at = base + threadIdx.x;
    chunk[threadIdx.x] = at < end ? values[at] : 0;  // expect: cuda-smem-race
    __syncthreads();
    for (int j = 0; j < kChunk; ++j) sum += chunk[j];  // expect: cuda-smem-race
  }
  if (threadIdx.x == kChunk - 1) out[blockIdx.x] = sum;
}

int main() {
  const int rows = 4, perRow = 150;
  std::vector<int> hostStarts(rows + 1);
  for (int i = 0; i < rows + 1; ++i) hostStarts[i] = i * perRow;
  int* starts;
  cudaMalloc(&starts, (rows + 1) * sizeof(int));
  cudaMemcpy(starts, hostStarts.data(), (rows + 1) * sizeof(int), cudaMemcpyHostToDevice);
  std::vector<int> hostValues(rows * perRow);
  for (int i = 0; i < rows * perRow; ++i) hostValues[i] = 1;
  int* values;
  cudaMalloc(&values, rows * perRow * sizeof(int));
  cudaMemcpy(values, hostValues.data(), rows * perRow * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, rows * sizeof(int));
  rowSums<<<rows, kChunk>>>(starts, values, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(rows);
  if (cudaMemcpy(got.data(), out, rows * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < rows; ++i)
    if (got[i] != perRow) return 2;
  return 0;
}
