#include "reverse.h"

#include <cuda_runtime.h>

int main() {
  const int n = 20000;
  int *in, *out;
  cudaMalloc(&in, n * sizeof(int));
  cudaMalloc(&out, n * sizeof(int));
  cudaMemset(in, 1, n * sizeof(int));
  allowLongRows(n);
  reverseRow(in, out, n);
  int got = 0;
  if (cudaGetLastError() || cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost)) return 1;
  return got == 0x01010101 ? 0 : 2;
}
