// A helper gives 0 for an empty input, which is no ordinary input.

__global__ void gather(const int *in, int *out) { out[blockIdx.x] = in[blockIdx.x]; }

static int pairsIn(int count) {
  if (count == 0) return 0;
  return (count + 1) / 2;
}

void gatherPairs(const int *in, int *out, int count) { gather<<<pairsIn(count), 1>>>(in, out); }
