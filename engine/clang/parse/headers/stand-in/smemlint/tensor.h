// PyTorch's tensors. Nothing on the host has a body: the models of lowering go
// by name, so that they serve PyTorch's own headers too.

#pragma once

#include <smemlint/values.h>

namespace at {

template <class T> struct DefaultPtrTraits {
  using PtrType = T *;
};
template <class T> struct RestrictPtrTraits {
  using PtrType = T *__restrict__;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct GenericPackedTensorAccessor {
  C10_HOST_DEVICE Index size(Index i) const { return sizes_[i]; }
  C10_HOST_DEVICE Index stride(Index i) const { return strides_[i]; }
  C10_HOST_DEVICE T *data() const { return data_; }
  C10_HOST_DEVICE decltype(auto) operator[](Index i) const {
    if constexpr (N == 1) {
      return data_[strides_[0] * i];
    } else {
      GenericPackedTensorAccessor<T, N - 1, Traits, Index> row{data_ +
                                                               strides_[0] * i};
      for (size_t d = 1; d < N; ++d) {
        row.sizes_[d - 1] = sizes_[d];
        row.strides_[d - 1] = strides_[d];
      }
      return row;
    }
  }
  T *data_;
  Index sizes_[N], strides_[N];
};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using TensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 =
    GenericPackedTensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits>;

struct DeprecatedTypeProperties {
  bool is_cuda() const;
  ScalarType scalarType() const;
  operator ScalarType() const;
  std::string toString() const;
  ScalarType type_;
};
using Type = DeprecatedTypeProperties;

// clang-format off
#define SMEMLINT_OPERATIONS(Each)                                              \
  Each(abs) Each(add) Each(addmm) Each(all) Each(amax) Each(amin) Each(any)    \
  Each(argmax) Each(argsort) Each(baddbmm) Each(bincount) Each(bmm) Each(ceil) \
  Each(clamp) Each(clamp_max) Each(clamp_min) Each(clone) Each(cos)            \
  Each(cumprod) Each(cumsum) Each(diag) Each(div) Each(eq) Each(exp)           \
  Each(flatten) Each(flip) Each(floor) Each(floor_divide) Each(gather)         \
  Each(ge) Each(gt) Each(index_select) Each(isfinite) Each(isinf) Each(isnan)  \
  Each(le) Each(log) Each(logical_and) Each(logical_not) Each(logical_or)      \
  Each(lt) Each(masked_fill) Each(masked_select) Each(matmul) Each(maximum)    \
  Each(mean) Each(minimum) Each(mm) Each(mul) Each(narrow) Each(ne) Each(neg)  \
  Each(nonzero) Each(norm) Each(pow) Each(prod) Each(reciprocal) Each(relu)    \
  Each(remainder) Each(repeat_interleave) Each(roll) Each(round) Each(rsqrt)   \
  Each(scatter) Each(scatter_add) Each(select) Each(sigmoid) Each(sin)         \
  Each(slice) Each(softmax) Each(sqrt) Each(square) Each(squeeze) Each(sub)    \
  Each(sum) Each(t) Each(tanh) Each(transpose) Each(tril) Each(triu)           \
  Each(unsqueeze) Each(var) Each(where)
#define SMEMLINT_ONLY_METHODS(Each)                                            \
  Each(add_) Each(as_strided) Each(clamp_) Each(copy_) Each(cpu) Each(cuda)    \
  Each(detach) Each(div_) Each(expand) Each(fill_) Each(index)                 \
  Each(index_add_) Each(index_copy_) Each(index_fill_) Each(index_put_)        \
  Each(masked_fill_) Each(mul_) Each(normal_) Each(permute) Each(pin_memory)   \
  Each(repeat) Each(requires_grad_) Each(scatter_) Each(scatter_add_)          \
  Each(set_) Each(set_requires_grad) Each(squeeze_) Each(sub_)                 \
  Each(transpose_) Each(unflatten) Each(uniform_) Each(unsqueeze_) Each(zero_)
#define SMEMLINT_ONLY_FUNCTIONS(Each)                                          \
  Each(addmm_out) Each(arange) Each(bmm_out) Each(cat) Each(constant_pad_nd)   \
  Each(cross) Each(einsum) Each(empty_strided) Each(eye)                       \
  Each(index_select_out) Each(linalg_cross) Each(linalg_inv) Each(linspace)    \
  Each(matmul_out) Each(mm_out) Each(randperm) Each(searchsorted)              \
  Each(sparse_coo_tensor) Each(stack) Each(sum_out) Each(tensor)
// clang-format on

class Tensor {
public:
  Tensor();

  int64_t size(int64_t) const, stride(int64_t) const;
  int64_t dim() const, ndimension() const, numel() const, element_size() const,
      get_device() const, storage_offset() const;
  size_t itemsize() const, nbytes() const;
  IntArrayRef sizes() const, strides() const, sym_sizes() const;
  bool defined() const, is_contiguous(MemoryFormat = {}) const, is_cpu() const,
      is_cuda() const, is_meta() const, is_sparse() const, is_complex() const,
      is_floating_point() const, is_pinned() const, is_privateuseone() const,
      requires_grad() const;
  bool is_same_size(const Tensor &) const, is_same(const Tensor &) const,
      equal(const Tensor &) const;
  ScalarType scalar_type() const;
  caffe2::TypeMeta dtype() const;
  DeprecatedTypeProperties type() const;
  Device device() const;
  Layout layout() const;
  MemoryFormat suggest_memory_format(bool = false) const;
  TensorOptions options() const;
  std::string toString() const;

  void *data_ptr() const;
  void *mutable_data_ptr() const;
  const void *const_data_ptr() const;
  template <class T> T *data_ptr() const;
  template <class T> T *data() const;
  template <class T> T *mutable_data_ptr() const;
  template <class T> const T *const_data_ptr() const;
  template <class T> T item() const;
  Scalar item() const;
  template <class T, size_t N> TensorAccessor<T, N> accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  PackedTensorAccessor<T, N, Traits, Index> packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const;

  Tensor contiguous(MemoryFormat = {}) const;
  Tensor reshape(IntArrayRef) const, view(IntArrayRef) const,
      view(ScalarType) const, resize_(IntArrayRef, MemoryFormat = {}) const;
  Tensor view_as(const Tensor &) const, reshape_as(const Tensor &) const,
      expand_as(const Tensor &) const, resize_as_(const Tensor &) const,
      type_as(const Tensor &) const;
  Tensor to(TensorOptions, bool = false, bool = false) const,
      to(Device, ScalarType) const, toType(ScalarType) const;
  Tensor new_empty(IntArrayRef, TensorOptions = {}) const,
      new_zeros(IntArrayRef, TensorOptions = {}) const,
      new_ones(IntArrayRef, TensorOptions = {}) const,
      new_full(IntArrayRef, Scalar, TensorOptions = {}) const;
  Tensor operator[](__Any) const, operator-() const, operator~() const,
      operator+=(__Any) const, operator-=(__Any) const, operator*=(__Any) const,
      operator/=(__Any) const;
  Tensor max() const, min() const;
  std::tuple<Tensor, Tensor> max(int64_t, bool = false) const,
      min(int64_t, bool = false) const, sort(SMEMLINT_ANY) const,
      topk(SMEMLINT_ANY) const;
  std::vector<Tensor> chunk(SMEMLINT_ANY) const, split(SMEMLINT_ANY) const,
      unbind(SMEMLINT_ANY) const;
#define SMEMLINT_METHOD(Name) Tensor Name(SMEMLINT_ANY) const;
  SMEMLINT_OPERATIONS(SMEMLINT_METHOD)
  SMEMLINT_ONLY_METHODS(SMEMLINT_METHOD)
#undef SMEMLINT_METHOD

private:
  void *impl_;
};
using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;
std::ostream &operator<<(std::ostream &, const Tensor &);

Tensor empty(IntArrayRef, TensorOptions = {}, __Any = {}),
    ones(IntArrayRef, TensorOptions = {}),
    zeros(IntArrayRef, TensorOptions = {}),
    rand(IntArrayRef, TensorOptions = {}),
    randn(IntArrayRef, TensorOptions = {}),
    from_blob(void *, IntArrayRef, TensorOptions = {}),
    from_blob(void *, IntArrayRef, IntArrayRef, TensorOptions = {}),
    full(IntArrayRef, Scalar, TensorOptions = {});
Tensor empty_like(const Tensor &, TensorOptions = {}, __Any = {}),
    ones_like(const Tensor &, TensorOptions = {}, __Any = {}),
    zeros_like(const Tensor &, TensorOptions = {}, __Any = {}),
    rand_like(const Tensor &, TensorOptions = {}),
    randn_like(const Tensor &, TensorOptions = {}),
    full_like(const Tensor &, Scalar, TensorOptions = {}),
    reshape(const Tensor &, IntArrayRef);
Tensor max(const Tensor &), min(const Tensor &),
    max(const Tensor &, const Tensor &), min(const Tensor &, const Tensor &);
std::tuple<Tensor, Tensor> max(const Tensor &, int64_t, bool = false),
    min(const Tensor &, int64_t, bool = false),
    sort(const Tensor &, SMEMLINT_ANY), topk(const Tensor &, SMEMLINT_ANY),
    _unique(const Tensor &, SMEMLINT_ANY);
std::tuple<Tensor, Tensor, Tensor> unique_dim(const Tensor &, SMEMLINT_ANY),
    unique_consecutive(const Tensor &, SMEMLINT_ANY);
int64_t numel(const Tensor &), size(const Tensor &, int64_t);
Device device_of(const Tensor &);

#define SMEMLINT_FUNCTION(Name) Tensor Name(const Tensor &, SMEMLINT_ANY);
SMEMLINT_OPERATIONS(SMEMLINT_FUNCTION)
#undef SMEMLINT_FUNCTION
#define SMEMLINT_FUNCTION(Name) Tensor Name(SMEMLINT_ANY, SMEMLINT_ANY);
SMEMLINT_ONLY_FUNCTIONS(SMEMLINT_FUNCTION)
#undef SMEMLINT_FUNCTION

#define SMEMLINT_OPERATOR(Op)                                                  \
  Tensor operator Op(const Tensor &, const Tensor &),                          \
  operator Op(const Tensor &, Scalar), operator Op(Scalar, const Tensor &);
// clang-format off
SMEMLINT_OPERATOR(+) SMEMLINT_OPERATOR(-) SMEMLINT_OPERATOR(*)
SMEMLINT_OPERATOR(/) SMEMLINT_OPERATOR(%) SMEMLINT_OPERATOR(&)
SMEMLINT_OPERATOR(|) SMEMLINT_OPERATOR(<) SMEMLINT_OPERATOR(<=)
SMEMLINT_OPERATOR(>) SMEMLINT_OPERATOR(>=) SMEMLINT_OPERATOR(==)
SMEMLINT_OPERATOR(!=)
// clang-format on
#undef SMEMLINT_OPERATOR

namespace indexing {
struct Slice {
  Slice(SMEMLINT_ANY);
};
constexpr nullopt_t None = nullopt, Ellipsis = nullopt;
} // namespace indexing

struct TensorArg {
  TensorArg(const Tensor &, const char *, int);
};
using CheckedFrom = const char *;
void checkAllSameGPU(SMEMLINT_ANY), checkAllSameType(SMEMLINT_ANY),
    checkAllContiguous(SMEMLINT_ANY), checkSameGPU(SMEMLINT_ANY),
    checkSameType(SMEMLINT_ANY), checkContiguous(SMEMLINT_ANY),
    checkScalarType(SMEMLINT_ANY), checkDeviceType(SMEMLINT_ANY);

} // namespace at

namespace torch {
using namespace at;
using Dtype = ScalarType;
} // namespace torch
