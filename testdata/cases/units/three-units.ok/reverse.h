// The kernel, its launch and the launch's caller are in three translation units.
#pragma once

void allowLongRows(int longest);
void reverseRow(const int* in, int* out, int length);

#ifdef __CUDACC__
__global__ void reverseKernel(const int* in, int* out, int length);
#endif
