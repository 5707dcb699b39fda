// A 3x3 box filter needs the corners of its halo as well as the edges.
#include <vector>

#define T 16

__global__ void box3(const int *in, int *out, int pitch) {
  __shared__ int s[T + 2][T + 2];
  const int x = threadIdx.x + 1, y = threadIdx.y + 1;
  const int hx = x == 1 ? 0 : T + 1, hy = y == 1 ? 0 : T + 1;
  const bool edge_x = x == 1 || x == T, edge_y = y == 1 || y == T;
  s[y][x] = in[y * pitch + x];
  if (edge_x) s[y][hx] = in[y * pitch + hx];
  if (edge_y) s[hy][x] = in[hy * pitch + x];
  if (edge_x && edge_y) s[hy][hx] = in[hy * pitch + hx];
  __syncthreads();
  int sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) sum += s[y + dy][x + dx];
  out[(y - 1) * T + x - 1] = sum;
}

int main() {
  const int pitch = T + 2;
  std::vector<int> hostIn(pitch * pitch);
  for (int i = 0; i < pitch * pitch; ++i) hostIn[i] = 11;
  int* in;
  cudaMalloc(&in, pitch * pitch * sizeof(int));
  cudaMemcpy(in, hostIn.data(), pitch * pitch * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, T * T * sizeof(int));
  box3<<<1, dim3(T, T)>>>(in, out, pitch);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(T * T);
  if (cudaMemcpy(got.data(), out, T * T * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < T * T; ++i)
    if (got[i] != 99) return 2;
  return 0;
}
