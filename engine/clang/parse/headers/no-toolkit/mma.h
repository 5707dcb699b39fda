// Warp matrix functions.

#pragma once

#include <cuda_bf16.h>

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
} // namespace precision

__device__ float __float_to_tf32(float);

template <class T> struct __storage {
  using type = T;
};
template <> struct __storage<precision::tf32> {
  using type = float;
};

template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  static constexpr int num_elements = (__is_same(Use, accumulator) ? M * N
                                       : __is_same(Use, matrix_a)  ? M * K
                                                                   : N * K) /
                                      32;
  static constexpr int num_storage_elements = num_elements;
  typename __storage<T>::type x[num_elements];
};

template <class F, class T> __device__ void fill_fragment(F &, const T &);
template <class F, class T>
__device__ void load_matrix_sync(F &, const T *, unsigned);
template <class F, class T>
__device__ void load_matrix_sync(F &, const T *, unsigned, layout_t);
template <class F, class T>
__device__ void store_matrix_sync(T *, const F &, unsigned, layout_t);
template <class D, class A, class B, class C>
__device__ void mma_sync(D &, const A &, const B &, const C &, bool = false);

} // namespace nvcuda::wmma
