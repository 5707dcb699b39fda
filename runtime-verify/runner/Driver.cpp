#include "runtime-verify/runner/Driver.h"
#include <array>
#include <utility>

namespace smemlint::runner {

Driver::Driver() : Library(dlopen("libcuda.so.1", RTLD_NOW)) {
  if (!Library)
    Error = "the CUDA driver, libcuda.so.1, is not installed";
  call("cuInit", 0U);
  call("cuDeviceGet", &Device, 0);
}

std::string Driver::takeError() { return std::exchange(Error, ""); }

std::string Driver::errorName(int Code) const {
  const char *Name = nullptr;
  if (auto *Find = reinterpret_cast<int (*)(int, const char **)>(
          dlsym(Library, "cuGetErrorName")))
    Find(Code, &Name);
  return Name ? Name : "error " + std::to_string(Code);
}

int Driver::get(DeviceAttribute Which) {
  int Value = 0;
  call("cuDeviceGetAttribute", &Value, Which, Device);
  return Value;
}

int Driver::get(void *Kernel, KernelAttribute Which) {
  int Value = 0;
  call("cuFuncGetAttribute", &Value, Which, Kernel);
  return Value;
}

uint64_t Driver::allocate(size_t Bytes) {
  uint64_t Address = 0;
  call("cuMemAlloc_v2", &Address, Bytes);
  return Address;
}

DeviceInfo findDevice() {
  Driver Gpu;
  std::array<char, 256> Name = {};
  Gpu.call("cuDeviceGetName", Name.data(), int(Name.size() - 1), Gpu.device());
  unsigned Arch =
      10 * Gpu.get(DeviceAttribute::Major) + Gpu.get(DeviceAttribute::Minor);
  if (Gpu.failed())
    return {Gpu.takeError()};
  return {Name.data(), Arch};
}

} // namespace smemlint::runner
