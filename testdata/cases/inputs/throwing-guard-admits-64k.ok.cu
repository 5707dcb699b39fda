// A throwing check macro bounds the row length, and so the dynamic bytes.
#include <stdexcept>

#define REQUIRE(condition) \
  do { \
    if (!(condition)) throw std::invalid_argument(#condition); \
  } while (0)

struct Matrix { float* data; long rows, cols; };

__global__ void reverseRows(float* data, int cols) {
  extern __shared__ float row[];
  data += size_t(blockIdx.x) * cols;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) row[i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < cols; i += blockDim.x) data[i] = row[cols - 1 - i];
}

void reverse(Matrix& m) {
  REQUIRE(m.cols > 0 && m.cols <= 12288);
  reverseRows<<<m.rows, 512, m.cols * sizeof(float)>>>(m.data, m.cols);
}
