// Clang's intrinsics header includes this one for Volta's functions.

template <class T> __device__ unsigned __match_any_sync(unsigned, T);
template <class T> __device__ unsigned __match_all_sync(unsigned, T, int *);
__device__ void __nanosleep(unsigned);
