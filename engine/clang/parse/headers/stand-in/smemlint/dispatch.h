// PyTorch's macros that run a lambda with the C++ type of a tensor's elements.

#pragma once

#include <cstdlib>
#include <smemlint/scalars.h>

// clang-format off
#define AT_DISPATCH_SWITCH(Type, Name, ...)                                    \
  [&] {                                                                        \
    switch (static_cast<::c10::ScalarType>(Type)) {                            \
      __VA_ARGS__                                                              \
    default:                                                                   \
      ::abort();                                                               \
    }                                                                          \
  }()
#define AT_DISPATCH_CASE(Type, ...)                                            \
  AT_PRIVATE_CASE_TYPE_USING_HINT(Type, scalar_t, __VA_ARGS__)
#define AT_PRIVATE_CASE_TYPE_USING_HINT(Type, Hint, ...)                       \
  case Type: {                                                                 \
    using Hint = ::c10::impl::ScalarTypeToCPPType<Type>::type;                 \
    return __VA_ARGS__();                                                      \
  }
#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__)                                \
  AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kChar, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__)                                 \
  AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__)                                   \
  AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                        \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...)                                    \
  AT_DISPATCH_CASE(::c10::kComplexDouble, __VA_ARGS__)                         \
  AT_DISPATCH_CASE(::c10::kComplexFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...)                           \
  AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...)                       \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_AND_COMPLEX_TYPES(...)                            \
  AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__)                                      \
  AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(...)                          \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND2(A, B, ...)                        \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE(A, __VA_ARGS__) AT_DISPATCH_CASE(B, __VA_ARGS__)

#define SMEMLINT_DISPATCH(Set, Type, Name, ...)                                \
  AT_DISPATCH_SWITCH(Type, Name, AT_DISPATCH_CASE_##Set##_TYPES(__VA_ARGS__))
#define SMEMLINT_DISPATCH1(Set, A, Type, Name, ...)                            \
  AT_DISPATCH_SWITCH(Type, Name, AT_DISPATCH_CASE_##Set##_TYPES(__VA_ARGS__)   \
                     AT_DISPATCH_CASE(A, __VA_ARGS__))
#define SMEMLINT_DISPATCH2(Set, A, B, Type, Name, ...)                         \
  AT_DISPATCH_SWITCH(Type, Name, AT_DISPATCH_CASE_##Set##_TYPES(__VA_ARGS__)   \
                     AT_DISPATCH_CASE(A, __VA_ARGS__)                          \
                     AT_DISPATCH_CASE(B, __VA_ARGS__))
#define SMEMLINT_DISPATCH3(Set, A, B, C, Type, Name, ...)                      \
  AT_DISPATCH_SWITCH(Type, Name, AT_DISPATCH_CASE_##Set##_TYPES(__VA_ARGS__)   \
                     AT_DISPATCH_CASE(A, __VA_ARGS__)                          \
                     AT_DISPATCH_CASE(B, __VA_ARGS__)                          \
                     AT_DISPATCH_CASE(C, __VA_ARGS__))
#define AT_DISPATCH_INDEX_TYPES(Type, Name, ...)                               \
  AT_DISPATCH_SWITCH(Type, Name,                                               \
    AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__)         \
    AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))
// clang-format on

#define AT_DISPATCH_ALL_TYPES(...) SMEMLINT_DISPATCH(ALL, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) SMEMLINT_DISPATCH1(ALL, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) SMEMLINT_DISPATCH2(ALL, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) SMEMLINT_DISPATCH(INTEGRAL, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES(...) SMEMLINT_DISPATCH(FLOATING, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...)                                    \
  SMEMLINT_DISPATCH1(FLOATING, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...)                                   \
  SMEMLINT_DISPATCH2(FLOATING, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...)                               \
  SMEMLINT_DISPATCH1(FLOATING, ::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...)                                        \
  SMEMLINT_DISPATCH3(ALL, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...)                                   \
  SMEMLINT_DISPATCH3(FLOATING, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...)                                    \
  SMEMLINT_DISPATCH1(INTEGRAL, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...)                                \
  SMEMLINT_DISPATCH(REDUCED_FLOATING, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...)                                         \
  SMEMLINT_DISPATCH(COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...)                            \
  SMEMLINT_DISPATCH(FLOATING_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...)                       \
  SMEMLINT_DISPATCH1(FLOATING_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...)                       \
  SMEMLINT_DISPATCH2(FLOATING_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...)                                 \
  SMEMLINT_DISPATCH(ALL_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...)                             \
  SMEMLINT_DISPATCH1(ALL_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...)                            \
  SMEMLINT_DISPATCH2(ALL_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...)                            \
  SMEMLINT_DISPATCH3(ALL_AND_COMPLEX, __VA_ARGS__)

// The second version takes a list of types, of which twelve are dispatched.
// clang-format off
#define AT_WRAP(...) __VA_ARGS__
#define AT_EXPAND(...) __VA_ARGS__
#define AT_FLOATING_TYPES ::c10::kDouble, ::c10::kFloat
#define AT_COMPLEX_TYPES ::c10::kComplexDouble, ::c10::kComplexFloat
#define AT_INTEGRAL_TYPES                                                      \
  ::c10::kByte, ::c10::kChar, ::c10::kInt, ::c10::kLong, ::c10::kShort
#define AT_ALL_TYPES AT_INTEGRAL_TYPES, AT_FLOATING_TYPES
#define AT_DISPATCH_V2(Type, Name, Body, ...)                                  \
  AT_DISPATCH_SWITCH(Type, Name, SMEMLINT_CASES1(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES1(Body, Type, ...)                                       \
  AT_DISPATCH_CASE(Type, Body) __VA_OPT__(SMEMLINT_CASES2(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES2(Body, Type, ...)                                       \
  AT_DISPATCH_CASE(Type, Body) __VA_OPT__(SMEMLINT_CASES3(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES3(Body, Type, ...)                                       \
  AT_DISPATCH_CASE(Type, Body) __VA_OPT__(SMEMLINT_CASES4(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES4(Body, Type, ...)                                       \
  AT_DISPATCH_CASE(Type, Body) __VA_OPT__(SMEMLINT_CASES5(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES5(Body, Type, ...)                                       \
  AT_DISPATCH_CASE(Type, Body) __VA_OPT__(SMEMLINT_CASES6(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES6(Body, Type, ...)                                       \
  AT_DISPATCH_CASE(Type, Body) __VA_OPT__(SMEMLINT_CASES7(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES7(Body, Type, ...)                                       \
  AT_DISPATCH_CASE(Type, Body) __VA_OPT__(SMEMLINT_CASES8(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES8(Body, Type, ...)                                       \
  AT_DISPATCH_CASE(Type, Body) __VA_OPT__(SMEMLINT_CASES9(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES9(Body, Type, ...)                                       \
  AT_DISPATCH_CASE(Type, Body) __VA_OPT__(SMEMLINT_CASES10(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES10(Body, Type, ...)                                      \
  AT_DISPATCH_CASE(Type, Body) __VA_OPT__(SMEMLINT_CASES11(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES11(Body, Type, ...)                                      \
  AT_DISPATCH_CASE(Type, Body) __VA_OPT__(SMEMLINT_CASES12(AT_WRAP(Body), __VA_ARGS__))
#define SMEMLINT_CASES12(Body, Type, ...)                                      \
  AT_DISPATCH_CASE(Type, Body)
// clang-format on
