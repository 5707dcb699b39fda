// cuRAND's two common device generators.

#pragma once

#include <cuda_runtime.h>

typedef struct curandStateXORWOW {
  double state[6];
} curandState, curandState_t, curandStateXORWOW_t;
typedef struct curandStatePhilox4_32_10 {
  uint4 state[4];
} curandStatePhilox4_32_10_t;

template <class State>
__device__ void curand_init(unsigned long long, unsigned long long,
                            unsigned long long, State *);
template <class State> __device__ unsigned curand(State *);
template <class State> __device__ float curand_normal(State *);
template <class State> __device__ double curand_normal_double(State *);
template <class State> __device__ float curand_uniform(State *);
template <class State> __device__ float4 curand_uniform4(State *);
template <class State> __device__ double curand_uniform_double(State *);
