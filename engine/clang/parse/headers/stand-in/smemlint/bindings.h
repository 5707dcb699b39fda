// How a PyTorch extension offers its functions to Python and to autograd.

#pragma once

#include <smemlint/tensor.h>
#include <unordered_map>

namespace c10 {

struct IValue {
  IValue();
  template <class T> IValue(const T &);
  template <class T> T to() const;
  template <class T> intrusive_ptr<T> toCustomClass() const;
  bool isNone() const, toBool() const;
  int64_t toInt() const;
  double toDouble() const;
  at::Tensor toTensor() const;
  std::vector<int64_t> toIntVector() const;
  void *payload_[2];
};

} // namespace c10

// A binding only says that Python may call a function with any arguments, which
// is assumed of every function that has no caller.
namespace pybind11 {

struct arg {
  arg(const char *);
  template <class T> arg operator=(T &&);
};

template <class... T> struct init {};
template <class... T> struct call_guard {};
struct gil_scoped_release {};
struct gil_scoped_acquire {};
struct module_local {};
struct none {};

template <class... Bound> struct class_ {
  template <class... T> class_(T &&...);
  template <class... T> class_ &def(T &&...);
  template <class... T> class_ &def_static(T &&...);
  template <class... T> class_ &def_readonly(T &&...);
  template <class... T> class_ &def_readwrite(T &&...);
  template <class... T> class_ &def_property(T &&...);
  template <class... T> class_ &def_property_readonly(T &&...);
  template <class... T> class_ &def_pickle(T &&...);
  template <class... T> class_ &value(T &&...);
  class_ &export_values();
};
template <class T> using enum_ = class_<T>;

struct module_ {
  template <class... T> module_ &def(T &&...);
  template <class... T> module_ &impl(T &&...);
  template <class... T> module_ def_submodule(T &&...);
  template <class T> pybind11::class_<T> class_(const char *);
  arg attr(const char *);
  const char *&doc();
};
using module = module_;

} // namespace pybind11

namespace py = pybind11;

namespace torch {

using pybind11::arg;
using pybind11::class_;
using pybind11::init;
using Library = pybind11::module_;
struct CustomClassHolder {};

namespace autograd {

using Variable = Tensor;
using variable_list = std::vector<Tensor>;
using tensor_list = variable_list;

struct AutogradContext {
  void save_for_backward(variable_list), mark_dirty(const variable_list &),
      mark_non_differentiable(const variable_list &),
      set_materialize_grads(bool);
  variable_list get_saved_variables() const;
  bool needs_input_grad(size_t) const;
  std::unordered_map<std::string, IValue> saved_data;
};

template <class T> struct Function {
  template <class Self = T, class... Args>
  static auto apply(Args &&...args)
      -> decltype(Self::forward(nullptr, static_cast<Args &&>(args)...));
};

} // namespace autograd
} // namespace torch

#define PYBIND11_MODULE(Name, Module) SMEMLINT_BINDINGS(__COUNTER__, Module)
#define TORCH_LIBRARY PYBIND11_MODULE
#define TORCH_LIBRARY_FRAGMENT PYBIND11_MODULE
#define TORCH_LIBRARY_IMPL(Name, Key, Module) PYBIND11_MODULE(Name, Module)
#define TORCH_FN(...) __VA_ARGS__
#define TORCH_SELECTIVE_NAME(Name) Name
#define SMEMLINT_BINDINGS(Number, Module)                                      \
  SMEMLINT_NUMBERED_BINDINGS(Number, Module)
#define SMEMLINT_NUMBERED_BINDINGS(Number, Module)                             \
  static void __bindings_##Number(::pybind11::module_ &Module)
