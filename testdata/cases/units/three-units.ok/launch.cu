#include "reverse.h"

void reverseRow(const int* in, int* out, int length) {
  reverseKernel<<<1, 256, length * sizeof(int)>>>(in, out, length);
}
