// The common block and warp collectives of CUB. The bodies compute nothing of
// use: they touch TempStorage and synchronise as the default algorithms do, and
// no more, so that reusing it too early is seen and nothing else is.

#pragma once

#include <cuda_bf16.h>

namespace cub {

struct NullType {};

#define SMEMLINT_OPERATION(Name)                                               \
  struct Name {                                                                \
    template <class T> __device__ T operator()(T, T) const;                    \
  };
SMEMLINT_OPERATION(Sum)
SMEMLINT_OPERATION(Min)
SMEMLINT_OPERATION(Max)
#undef SMEMLINT_OPERATION

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm {
  BLOCK_SCAN_RAKING,
  BLOCK_SCAN_RAKING_MEMOIZE,
  BLOCK_SCAN_WARP_SCANS
};
enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

namespace detail {

/// A value that depends on other threads' data.
template <class T> __device__ T combined(T);

__device__ inline int rank() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

template <class T, int Count> class Collective {
public:
  struct TempStorage {
    alignas(T) char bytes[Count * sizeof(T)];
  };
  __device__ Collective() : slots(nullptr) {}
  __device__ Collective(TempStorage &storage)
      : slots(reinterpret_cast<T *>(storage.bytes)) {}

protected:
  /// Null if the collective has storage of its own.
  T *slots;
};

/// Moves items between a striped and a blocked arrangement, within groups of
/// Width threads.
template <int Width, class T, int Items>
__device__ void transpose(T *slots, T (&items)[Items], bool toBlocked) {
  if (!slots)
    return;
  int lane = rank() % Width, first = (rank() - lane) * Items;
  for (int i = 0; i < Items; ++i)
    slots[first + (toBlocked ? i * Width + lane : lane * Items + i)] = items[i];
  if (Width > 32)
    __syncthreads();
  else
    __syncwarp();
  for (int i = 0; i < Items; ++i)
    items[i] = slots[first + (toBlocked ? lane * Items + i : i * Width + lane)];
}

/// The threads that exchange items under a load or store algorithm; 0 for none.
constexpr int width(int algorithm, int threads) {
  return algorithm == BLOCK_LOAD_TRANSPOSE        ? threads
         : algorithm == BLOCK_LOAD_WARP_TRANSPOSE ? 32
                                                  : 0;
}

constexpr int position(int width, bool striped, int threads, int items,
                       int rank, int i) {
  if (striped)
    width = threads;
  return width ? (rank - rank % width) * items + i * width + rank % width
               : rank * items + i;
}

} // namespace detail

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS,
          int Y = 1, int Z = 1>
class BlockReduce : public detail::Collective<T, (X * Y * Z + 31) / 32> {
public:
  using BlockReduce::Collective::Collective;

  template <class Op> __device__ T Reduce(T value, Op, int = 0) {
    T *slots = this->slots;
    if (slots && detail::rank() % 32 == 0)
      slots[detail::rank() / 32] = detail::combined(value);
    __syncthreads();
    if (slots && detail::rank() == 0)
      for (int warp = 1; warp * 32 < X * Y * Z; ++warp)
        value = slots[warp];
    return detail::combined(value);
  }
  template <int N, class Op> __device__ T Reduce(T (&items)[N], Op op) {
    return Reduce(items[0], op);
  }
  __device__ T Sum(T value, int = 0) { return Reduce(value, 0); }
  template <int N> __device__ T Sum(T (&items)[N]) { return Sum(items[0]); }
};

template <class T, int X, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING,
          int Y = 1, int Z = 1>
class BlockScan : public detail::Collective<
                      T, Algorithm == BLOCK_SCAN_WARP_SCANS ? 1 : X * Y * Z> {
  static constexpr int Threads = X * Y * Z, Segment = (Threads + 31) / 32;

  __device__ void scan(T value, T &result) {
    T *slots = this->slots;
    int rank = detail::rank();
    if (slots && Threads > 32 && Algorithm != BLOCK_SCAN_WARP_SCANS) {
      slots[rank] = value;
      __syncthreads();
      if (rank < 32)
        for (int i = rank * Segment; i < (rank + 1) * Segment && i < Threads;
             ++i)
          slots[i] = detail::combined(slots[i]);
      __syncthreads();
      value = slots[rank];
    } else if (Threads > 32) {
      __syncthreads();
    }
    result = detail::combined(value);
  }
  template <int N> __device__ void scan(T (&items)[N], T (&results)[N]) {
    scan(items[0], results[0]);
    for (int i = 1; i < N; ++i)
      results[i] = detail::combined(items[i]);
  }
  __device__ static void forget(T &aggregate) {
    aggregate = detail::combined(aggregate);
  }
  template <class Other> __device__ static void forget(const Other &) {}

public:
  using BlockScan::Collective::Collective;

#define SMEMLINT_SCAN(Name)                                                    \
  template <class In, class Out, class... More>                                \
  __device__ void Name(In &&in, Out &out, More &&...more) {                    \
    scan(in, out);                                                             \
    (forget(more), ...);                                                       \
  }
  SMEMLINT_SCAN(ExclusiveSum)
  SMEMLINT_SCAN(InclusiveSum)
  SMEMLINT_SCAN(ExclusiveScan)
  SMEMLINT_SCAN(InclusiveScan)
#undef SMEMLINT_SCAN
};

template <class T, int X, int Items,
          BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1, int Width = detail::width(Algorithm, X * Y * Z)>
class BlockLoad : public detail::Collective<T, Width ? X * Y * Z * Items : 1> {
public:
  using BlockLoad::Collective::Collective;

  template <class Iterator, class... Default>
  __device__ void Load(Iterator from, T (&items)[Items],
                       int valid = X * Y * Z * Items, Default... absent) {
    for (int i = 0; i < Items; ++i) {
      int at = detail::position(Width, Algorithm == BLOCK_LOAD_STRIPED,
                                X * Y * Z, Items, detail::rank(), i);
      if (at < valid)
        items[i] = from[at];
      else
        ((items[i] = absent), ...);
    }
    if constexpr (Width != 0)
      detail::transpose<Width>(this->slots, items, true);
  }
};

template <class T, int X, int Items,
          BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1, int Width = detail::width(Algorithm, X * Y * Z)>
class BlockStore : public detail::Collective<T, Width ? X * Y * Z * Items : 1> {
public:
  using BlockStore::Collective::Collective;

  template <class Iterator>
  __device__ void Store(Iterator to, T (&items)[Items],
                        int valid = X * Y * Z * Items) {
    if constexpr (Width != 0)
      detail::transpose<Width>(this->slots, items, false);
    for (int i = 0; i < Items; ++i) {
      int at = detail::position(Width, Algorithm == BLOCK_STORE_STRIPED,
                                X * Y * Z, Items, detail::rank(), i);
      if (at < valid)
        to[at] = items[i];
    }
  }
};

// Warp collectives work by shuffles, and leave their storage alone.

template <class T, int Threads = 32>
class WarpReduce : public detail::Collective<char, 1> {
public:
  using Collective::Collective;
  __device__ T Sum(T value, int = 0) { return detail::combined(value); }
  template <class Op> __device__ T Reduce(T value, Op, int = 0) {
    return Sum(value);
  }
};

template <class T, int Threads = 32>
class WarpScan : public detail::Collective<char, 1> {
public:
  using Collective::Collective;
  __device__ void InclusiveSum(T in, T &out) { out = detail::combined(in); }
  __device__ void ExclusiveSum(T in, T &out) { out = detail::combined(in); }
};

} // namespace cub
