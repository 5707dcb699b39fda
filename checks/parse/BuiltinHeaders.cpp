#include "checks/parse/BuiltinHeaders.h"
#include "llvm/Support/VirtualFileSystem.h"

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

} // namespace smemlint
