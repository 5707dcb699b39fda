// Access patterns, one to a kernel. measured.tsv holds what Nsight Compute
// counted for each, and `measure` counts them again.

#define T threadIdx.x
#define X threadIdx.x
#define Y threadIdx.y
#define LANE (threadIdx.x % 32)

struct Particle {
  float x, y, z, mass, charge;
};

struct Pair {
  float a, b;
};

// Global memory.

__global__ void unitStride(float *out, const float *in) {
  out[T] = in[T];
}

__global__ void reversed(float *out, const float *in) {
  out[T] = in[255 - T];
}

__global__ void broadcast(float *out, const float *in) {
  out[T] = in[7];
}

__global__ void stride2(float *out, const float *in) {
  out[T] = in[2 * T];
}

__global__ void stride3(float *out, const float *in) {
  out[T] = in[3 * T];
}

__global__ void stride8(float *out, const float *in) {
  out[T] = in[8 * T];
}

__global__ void stride32(float *out, const float *in) {
  out[T] = in[32 * T];
}

__global__ void stridedStore(float *out, const float *in) {
  out[4 * T] = in[T];
}

__global__ void offset1(float *out, const float *in) {
  out[T] = in[T + 1];
}

__global__ void offset8(float *out, const float *in) {
  out[T] = in[T + 8];
}

__global__ void stencil(float *out, const float *in) {
  out[T] = in[T + 31] + in[T + 32] + in[T + 33];
}

__global__ void bytes(char *out, const char *in) {
  out[T] = in[T];
}

__global__ void doubles(double *out, const double *in) {
  out[T] = in[T];
}

__global__ void float2Copy(float2 *out, const float2 *in) {
  out[T] = in[T];
}

__global__ void float3Copy(float3 *out, const float3 *in) {
  out[T] = in[T];
}

__global__ void float4Copy(float4 *out, const float4 *in) {
  out[T] = in[T];
}

__global__ void float4Stride2(float4 *out, const float4 *in) {
  out[T] = in[2 * T];
}

__global__ void float4OneField(float *out, const float4 *in) {
  out[T] = in[T].y;
}

__global__ void float4TwoFields(float *out, const float4 *in) {
  out[T] = in[T].x + in[T].y;
}

__global__ void float4ThreeFields(float *out, const float4 *in) {
  out[T] = in[T].x + in[T].y + in[T].z;
}

__global__ void float4AllFields(float *out, const float4 *in) {
  out[T] = in[T].x + in[T].y + in[T].z + in[T].w;
}

__global__ void float4CopyOneUsed(float *out, const float4 *in) {
  float4 v = in[T];
  out[T] = v.x;
}

__global__ void structField(float *out, const Particle *in) {
  out[T] = in[T].mass;
}

__global__ void structAllFields(float *out, const Pair *in) {
  out[T] = in[T].a + in[T].b;
}

__global__ void rows16x16(float *out, const float *in) {
  out[Y * 1024 + X] = in[Y * 1024 + X];
}

__global__ void swapped16x16(float *out, const float *in) {
  out[X * 1024 + Y] = in[X * 1024 + Y];
}

__global__ void rows4x64(float *out, const float *in) {
  out[Y * 1024 + X] = in[Y * 1024 + X];
}

__global__ void oddPitch(float *out, const float *in) {
  out[Y * 1001 + X] = in[Y * 1001 + X];
}

__global__ void chunkPerThread(float *out, const float *in) {
  for (int i = 0; i < 4; ++i)
    out[4 * T + i] = in[4 * T + i];
}

// Transposes.

__global__ void transposeNaive(float *out, const float *in) {
  for (int i = 0; i < 32; i += 8)
    out[X * 1024 + Y + i] = in[(Y + i) * 1024 + X];
}

__global__ void transposeTiled(float *out, const float *in) {
  __shared__ float tile[32][32];
  for (int i = Y; i < 32; i += 8)
    tile[i][X] = in[i * 1024 + X];
  __syncthreads();
  for (int i = Y; i < 32; i += 8)
    out[i * 1024 + X] = tile[X][i];
}

__global__ void transposePadded(float *out, const float *in) {
  __shared__ float tile[32][33];
  for (int i = Y; i < 32; i += 8)
    tile[i][X] = in[i * 1024 + X];
  __syncthreads();
  for (int i = Y; i < 32; i += 8)
    out[i * 1024 + X] = tile[X][i];
}

__global__ void transposeSwizzled(float *out, const float *in) {
  __shared__ float tile[32][32];
  for (int i = Y; i < 32; i += 8)
    tile[i][X ^ i] = in[i * 1024 + X];
  __syncthreads();
  for (int i = Y; i < 32; i += 8)
    out[i * 1024 + X] = tile[X][i ^ X];
}

__global__ void transpose16(float *out, const float *in) {
  __shared__ float tile[16][16];
  for (int i = Y; i < 16; i += 16)
    tile[i][X] = in[i * 1024 + X];
  __syncthreads();
  for (int i = Y; i < 16; i += 16)
    out[i * 1024 + X] = tile[X][i];
}

__global__ void transpose16Padded(float *out, const float *in) {
  __shared__ float tile[16][17];
  for (int i = Y; i < 16; i += 16)
    tile[i][X] = in[i * 1024 + X];
  __syncthreads();
  for (int i = Y; i < 16; i += 16)
    out[i * 1024 + X] = tile[X][i];
}

__global__ void transposeDoubles(double *out, const double *in) {
  __shared__ double tile[32][32];
  for (int i = Y; i < 32; i += 8)
    tile[i][X] = in[i * 1024 + X];
  __syncthreads();
  for (int i = Y; i < 32; i += 8)
    out[i * 1024 + X] = tile[X][i];
}

__global__ void transposeDoublesPadded(double *out, const double *in) {
  __shared__ double tile[32][33];
  for (int i = Y; i < 32; i += 8)
    tile[i][X] = in[i * 1024 + X];
  __syncthreads();
  for (int i = Y; i < 32; i += 8)
    out[i * 1024 + X] = tile[X][i];
}

// Shared memory. Each kernel fills an array, then reads it in a pattern.

template <typename E> __device__ void fill(E *s, const E *in) {
  for (int i = 0; i < 1024; i += 256)
    s[i + T] = in[i + T];
  __syncthreads();
}

__global__ void bankUnit(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[T];
}

__global__ void bankBroadcast(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[T / 32];
}

__global__ void bankPairsShare(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[T / 2];
}

__global__ void bankStride2(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[2 * LANE];
}

__global__ void bankStride3(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[3 * LANE];
}

__global__ void bankStride8(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[8 * LANE];
}

__global__ void bankStride32(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[32 * LANE];
}

__global__ void bankBytes(char *out, const char *in) {
  __shared__ char s[1024];
  fill(s, in);
  out[T] = s[T];
}

__global__ void bankBytesStride8(char *out, const char *in) {
  __shared__ char s[1024];
  fill(s, in);
  out[T] = s[8 * LANE];
}

__global__ void bankShorts(short *out, const short *in) {
  __shared__ short s[1024];
  fill(s, in);
  out[T] = s[T];
}

__global__ void bank8Unit(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  out[T] = s[T];
}

__global__ void bank8Stride2(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  out[T] = s[2 * LANE];
}

__global__ void bank8Stride16(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  out[T] = s[16 * LANE];
}

__global__ void bank8Broadcast(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  out[T] = s[T / 32];
}

__global__ void bank8PairsShare(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  out[T] = s[T / 2];
}

__global__ void bank8Alternating(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  out[T] = s[LANE / 4 * 2 + LANE % 2];
}

__global__ void bank8HalvesShare(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  out[T] = s[T % 16];
}

__global__ void bank8HalvesApart(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  out[T] = s[LANE % 16 * 2 + LANE / 16];
}

__global__ void bank16Unit(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  out[T] = s[T];
}

__global__ void bank16Stride2(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  out[T] = s[2 * LANE];
}

__global__ void bank16Stride8(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  out[T] = s[8 * LANE];
}

__global__ void bank16Broadcast(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  out[T] = s[T / 32];
}

__global__ void bank16PairsShare(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  out[T] = s[T / 2];
}

__global__ void bank16QuartersShare(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  out[T] = s[T % 8];
}

__global__ void bank16RowPerQuarter(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  out[T] = s[LANE / 8 * 8];
}

__global__ void bank16FewLanes(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  if (LANE < 8)
    out[T] = s[LANE];
}

__global__ void bank8FewLanes(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  if (LANE < 16)
    out[T] = s[LANE];
}

__global__ void bankNeighbours(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[4 * T] + s[4 * T + 1] + s[4 * T + 2] + s[4 * T + 3];
}

__global__ void bankNeighboursDynamic(float *out, const float *in) {
  extern __shared__ float s[];
  fill(s, in);
  out[T] = s[4 * T] + s[4 * T + 1] + s[4 * T + 2] + s[4 * T + 3];
}

__global__ void bankRowPerThread(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  float sum = 0;
  for (int i = 0; i < 32; ++i)
    sum += s[32 * LANE + i];
  out[T] = sum;
}

__global__ void bankStridedStore(float *out, const float *in) {
  __shared__ float s[1024];
  s[4 * T] = in[T];
  __syncthreads();
  out[T] = s[4 * (255 - T)];
}

__global__ void bank8SharedStore(double *out, const double *in) {
  __shared__ double s[128];
  s[T / 2] = 1;
  __syncthreads();
  out[T] = s[T % 128];
}

__global__ void bankStructField(float *out, const float *in) {
  __shared__ Pair s[256];
  s[T].a = in[T];
  __syncthreads();
  out[T] = s[255 - T].a;
}

// Irregular shapes and mixtures.

__global__ void shortsStride5(short *out, const short *in) {
  out[T] = in[5 * T + 3];
}

__global__ void doublesOffset3(double *out, const double *in) {
  out[T + 1] = in[T + 3];
}

__global__ void float2Stride3(float2 *out, const float2 *in) {
  out[T] = in[3 * T];
}

__global__ void float4OuterFields(float *out, const float4 *in) {
  out[T] = in[T].x + in[T].w;
}

__global__ void float4StoreFields(float4 *out, const float *in) {
  out[T].x = in[T];
  out[T].y = in[T + 256];
  out[T].z = in[T + 512];
}

__global__ void structCopy(Particle *out, const Particle *in) {
  out[T] = in[T];
}

__global__ void rows24x10(float *out, const float *in) {
  out[Y * 100 + X] = in[Y * 24 + X];
}

__global__ void cube8x8x4(float *out, const float *in) {
  int at = threadIdx.z * 4096 + Y * 64 + X;
  out[at] = in[at + 2];
}

__global__ void everyThirdThread(float *out, const float *in) {
  if (T % 3 == 0)
    out[T] = in[2 * T];
}

__global__ void squares(float *out, const float *in) {
  out[T] = in[T * T % 1000];
}

__global__ void bankSquares(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[T * T % 1000];
}

__global__ void bankStride12(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[12 * LANE];
}

__global__ void bankShortsStride6(short *out, const short *in) {
  __shared__ short s[1024];
  fill(s, in);
  out[T] = s[6 * LANE];
}

__global__ void bank8Squares(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  out[T] = s[T * T % 1000];
}

__global__ void bank8Stride3(float2 *out, const float2 *in) {
  __shared__ float2 s[1024];
  fill(s, in);
  out[T] = s[3 * LANE];
}

__global__ void bank8PairsStride4(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  out[T] = s[LANE / 2 * 4];
}

__global__ void bank8TriplesShare(double *out, const double *in) {
  __shared__ double s[1024];
  fill(s, in);
  out[T] = s[T / 3];
}

__global__ void bank16Squares(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  out[T] = s[T * T % 1000];
}

__global__ void bank16Stride3(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  out[T] = s[3 * LANE];
}

__global__ void bank16QuadsStride4(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  out[T] = s[LANE / 4 * 4];
}

__global__ void bank16Alternating(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  out[T] = s[LANE / 4 * 2 + LANE % 2];
}

__global__ void bank16OddLanes(float4 *out, const float4 *in) {
  __shared__ float4 s[1024];
  fill(s, in);
  if (T % 2)
    out[T] = s[T];
}

__global__ void bankTwoNeighbours(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[2 * T] + s[2 * T + 1];
}

__global__ void bankOddNeighbours(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  out[T] = s[2 * T + 1] + s[2 * T + 2];
}

__global__ void bankTreeStep(float *out, const float *in) {
  __shared__ float s[1024];
  fill(s, in);
  if (T < 64)
    s[8 * T] += s[8 * T + 4];
  __syncthreads();
  out[T] = s[T];
}

int main() {
  float *in, *out;
  cudaMalloc(&in, 1 << 20);
  cudaMalloc(&out, 1 << 20);
  cudaMemset(in, 0, 1 << 20);
  unitStride<<<1, 256>>>(out, in);
  reversed<<<1, 256>>>(out, in);
  broadcast<<<1, 256>>>(out, in);
  stride2<<<1, 256>>>(out, in);
  stride3<<<1, 256>>>(out, in);
  stride8<<<1, 256>>>(out, in);
  stride32<<<1, 256>>>(out, in);
  stridedStore<<<1, 256>>>(out, in);
  offset1<<<1, 256>>>(out, in);
  offset8<<<1, 256>>>(out, in);
  stencil<<<1, 256>>>(out, in);
  bytes<<<1, 256>>>((char *)out, (char *)in);
  doubles<<<1, 256>>>((double *)out, (double *)in);
  float2Copy<<<1, 256>>>((float2 *)out, (float2 *)in);
  float3Copy<<<1, 256>>>((float3 *)out, (float3 *)in);
  float4Copy<<<1, 256>>>((float4 *)out, (float4 *)in);
  float4Stride2<<<1, 256>>>((float4 *)out, (float4 *)in);
  float4OneField<<<1, 256>>>(out, (float4 *)in);
  float4TwoFields<<<1, 256>>>(out, (float4 *)in);
  float4ThreeFields<<<1, 256>>>(out, (float4 *)in);
  float4AllFields<<<1, 256>>>(out, (float4 *)in);
  float4CopyOneUsed<<<1, 256>>>(out, (float4 *)in);
  structField<<<1, 256>>>(out, (Particle *)in);
  structAllFields<<<1, 256>>>(out, (Pair *)in);
  rows16x16<<<1, dim3(16, 16)>>>(out, in);
  swapped16x16<<<1, dim3(16, 16)>>>(out, in);
  rows4x64<<<1, dim3(4, 64)>>>(out, in);
  oddPitch<<<1, dim3(32, 8)>>>(out, in);
  chunkPerThread<<<1, 256>>>(out, in);
  transposeNaive<<<1, dim3(32, 8)>>>(out, in);
  transposeTiled<<<1, dim3(32, 8)>>>(out, in);
  transposePadded<<<1, dim3(32, 8)>>>(out, in);
  transposeSwizzled<<<1, dim3(32, 8)>>>(out, in);
  transpose16<<<1, dim3(16, 16)>>>(out, in);
  transpose16Padded<<<1, dim3(16, 16)>>>(out, in);
  transposeDoubles<<<1, dim3(32, 8)>>>((double *)out, (double *)in);
  transposeDoublesPadded<<<1, dim3(32, 8)>>>((double *)out, (double *)in);
  bankUnit<<<1, 256>>>(out, in);
  bankBroadcast<<<1, 256>>>(out, in);
  bankPairsShare<<<1, 256>>>(out, in);
  bankStride2<<<1, 256>>>(out, in);
  bankStride3<<<1, 256>>>(out, in);
  bankStride8<<<1, 256>>>(out, in);
  bankStride32<<<1, 256>>>(out, in);
  bankBytes<<<1, 256>>>((char *)out, (char *)in);
  bankBytesStride8<<<1, 256>>>((char *)out, (char *)in);
  bankShorts<<<1, 256>>>((short *)out, (short *)in);
  bank8Unit<<<1, 256>>>((double *)out, (double *)in);
  bank8Stride2<<<1, 256>>>((double *)out, (double *)in);
  bank8Stride16<<<1, 256>>>((double *)out, (double *)in);
  bank8Broadcast<<<1, 256>>>((double *)out, (double *)in);
  bank8PairsShare<<<1, 256>>>((double *)out, (double *)in);
  bank8Alternating<<<1, 256>>>((double *)out, (double *)in);
  bank8HalvesShare<<<1, 256>>>((double *)out, (double *)in);
  bank8HalvesApart<<<1, 256>>>((double *)out, (double *)in);
  bank16Unit<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank16Stride2<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank16Stride8<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank16Broadcast<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank16PairsShare<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank16QuartersShare<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank16RowPerQuarter<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank16FewLanes<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank8FewLanes<<<1, 256>>>((double *)out, (double *)in);
  bankNeighbours<<<1, 256>>>(out, in);
  bankNeighboursDynamic<<<1, 256, 4096>>>(out, in);
  bankRowPerThread<<<1, 256>>>(out, in);
  bankStridedStore<<<1, 256>>>(out, in);
  bank8SharedStore<<<1, 256>>>((double *)out, (double *)in);
  bankStructField<<<1, 256>>>(out, in);
  shortsStride5<<<1, 256>>>((short *)out, (short *)in);
  doublesOffset3<<<1, 256>>>((double *)out, (double *)in);
  float2Stride3<<<1, 256>>>((float2 *)out, (float2 *)in);
  float4OuterFields<<<1, 256>>>(out, (float4 *)in);
  float4StoreFields<<<1, 256>>>((float4 *)out, in);
  structCopy<<<1, 256>>>((Particle *)out, (Particle *)in);
  rows24x10<<<1, dim3(24, 10)>>>(out, in);
  cube8x8x4<<<1, dim3(8, 8, 4)>>>(out, in);
  everyThirdThread<<<1, 256>>>(out, in);
  squares<<<1, 256>>>(out, in);
  bankSquares<<<1, 256>>>(out, in);
  bankStride12<<<1, 256>>>(out, in);
  bankShortsStride6<<<1, 256>>>((short *)out, (short *)in);
  bank8Squares<<<1, 256>>>((double *)out, (double *)in);
  bank8Stride3<<<1, 256>>>((float2 *)out, (float2 *)in);
  bank8PairsStride4<<<1, 256>>>((double *)out, (double *)in);
  bank8TriplesShare<<<1, 256>>>((double *)out, (double *)in);
  bank16Squares<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank16Stride3<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank16QuadsStride4<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank16Alternating<<<1, 256>>>((float4 *)out, (float4 *)in);
  bank16OddLanes<<<1, 256>>>((float4 *)out, (float4 *)in);
  bankTwoNeighbours<<<1, 256>>>(out, in);
  bankOddNeighbours<<<1, 256>>>(out, in);
  bankTreeStep<<<1, 256>>>(out, in);
  return cudaDeviceSynchronize() != cudaSuccess;
}
