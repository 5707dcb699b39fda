// A switch on a free head size launches one instantiation per case, with several heads in a block.

template <int HeadSize>
__global__ void scaleHeads(float* heads, float factor) {
  heads[(blockIdx.x * blockDim.y + threadIdx.y) * HeadSize + threadIdx.x] *= factor;
}

bool scale_heads(float* heads, int headSize, float factor) {
  switch (headSize) {
    case 64: scaleHeads<64><<<4, dim3(64, 8)>>>(heads, factor); return true;
    case 128: scaleHeads<128><<<4, dim3(128, 8)>>>(heads, factor); return true;
    case 256: scaleHeads<256><<<8, dim3(256, 4)>>>(heads, factor); return true;
    default: return false;
  }
}
