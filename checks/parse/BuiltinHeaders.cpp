#include "checks/parse/BuiltinHeaders.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace smemlint {
namespace {

struct BuiltinHeader {
  StringLiteral Name, Text;
};

constexpr BuiltinHeader Headers[] = {
#include "BuiltinHeaders.inc"
};

} // namespace

void addBuiltinHeaders(vfs::InMemoryFileSystem &Files) {
  for (const BuiltinHeader &Header : Headers)
    Files.addFile(BuiltinRoot + Header.Name, /*ModificationTime=*/0,
                  MemoryBuffer::getMemBuffer(Header.Text));
}

uint64_t builtinHeadersHash() {
  uint64_t Hash = 0;
  for (const BuiltinHeader &Header : Headers)
    for (StringRef Part : {Header.Name, Header.Text})
      Hash = Hash * 31 + xxh3_64bits(Part);
  return Hash;
}

} // namespace smemlint
