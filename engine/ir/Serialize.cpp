#include "engine/ir/Serialize.h"
#include "llvm/Support/LEB128.h"

namespace smemlint::ir::detail {

constexpr int64_t FormatVersion = 2;

Encoder::Encoder() { putNumber(FormatVersion); }

void Encoder::putNumber(int64_t Number) {
  uint8_t Buffer[10];
  unsigned Size = llvm::encodeSLEB128(Number, Buffer);
  Bytes.append(reinterpret_cast<const char *>(Buffer), Size);
}

Decoder::Decoder(llvm::StringRef Bytes) : Rest(Bytes) {
  if (getNumber() != FormatVersion)
    fail();
}

llvm::Error Decoder::finish() const {
  if (Failed || !Rest.empty())
    return llvm::createStringError("the record is damaged");
  return llvm::Error::success();
}

int64_t Decoder::getNumber() {
  unsigned Size = 0;
  const char *Problem = nullptr;
  int64_t Number = Rest.empty()
                       ? 0
                       : llvm::decodeSLEB128(Rest.bytes_begin(), &Size,
                                             Rest.bytes_end(), &Problem);
  if (Problem || Size == 0) {
    fail();
    return 0;
  }
  Rest = Rest.drop_front(Size);
  return Number;
}

size_t Decoder::getCount() {
  auto Count = static_cast<uint64_t>(getNumber());
  if (Count <= Rest.size())
    return Count;
  fail();
  return 0;
}

void Decoder::fail() {
  Failed = true;
  Rest = {};
}

} // namespace smemlint::ir::detail
