// An entry is one file:
//
//   smemlint pch v1\n   the format
//   HASH                16 hex digits over all that follows
//   STAMP PATH\n        one line per input
//   \n                  and more of them, up to a multiple of Alignment
//   Clang's bytes

#include "engine/clang/parse/PrecompiledStore.h"
#include "engine/clang/parse/Pruning.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace smemlint {

constexpr StringLiteral Format = "smemlint pch v1\n";
constexpr size_t HashDigits = 16;
/// Clang reads its tables in place.
constexpr size_t Alignment = 16;

static std::string spell(uint64_t Hash) {
  return utohexstr(Hash, /*LowerCase=*/true, HashDigits);
}

static std::string stampOf(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return "absent";
  return utostr(Status.getSize()) + "@" +
         itostr(Status.getLastModificationTime().time_since_epoch().count());
}

static std::string encode(const CompiledHeader &Header) {
  std::string Body;
  for (const std::string &Input : Header.Inputs)
    Body += stampOf(Input) + " " + Input + "\n";
  Body.resize(alignTo(Body.size() + 1, Alignment), '\n');
  Body += Header.Bytes;
  return Format.str() + spell(xxh3_64bits(Body)) + Body;
}

static std::optional<StoredHeader>
decode(std::unique_ptr<MemoryBuffer> Storage) {
  StringRef Text = Storage->getBuffer();
  if (!Text.consume_front(Format))
    return std::nullopt;
  StoredHeader Header;
  Header.Hash = xxh3_64bits(Text.substr(HashDigits));
  if (!Text.consume_front(spell(Header.Hash)))
    return std::nullopt;
  while (!Text.empty() && !Text.starts_with("\n")) {
    auto [Line, Rest] = Text.split('\n');
    auto [Stamp, Path] = Line.split(' ');
    if (Stamp != stampOf(Path))
      return std::nullopt;
    Header.Inputs.push_back(Path.str());
    Text = Rest;
  }
  Header.Bytes = Text.ltrim('\n');
  Header.Storage = std::move(Storage);
  return Header;
}

static std::optional<StoredHeader> load(const std::string &Path) {
  auto Storage = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                       /*RequiresNullTerminator=*/false);
  return Storage ? decode(std::move(*Storage)) : std::nullopt;
}

static void save(const std::string &Path, StringRef Entry) {
  int Descriptor = -1;
  SmallString<128> Partial;
  if (sys::fs::createUniqueFile(Path + "-%%%%%%.partial", Descriptor, Partial))
    return;
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
  Out << Entry;
  Out.close();
  if (Out.has_error() || sys::fs::rename(Partial, Path))
    std::ignore = sys::fs::remove(Partial);
  Out.clear_error();
}

Expected<StoredHeader>
loadOrCompile(StringRef Directory, StringRef Key,
              function_ref<Expected<CompiledHeader>()> Compile,
              uint64_t MaxBytes) {
  std::string Path =
      (Directory + "/" + PrunedPrefix + spell(xxh3_64bits(Key))).str();
  int Lock = -1;
  scope_exit Unlock([&] {
    if (Lock >= 0)
      ::close(Lock);
  });
  if (!Directory.empty()) {
    if (auto Header = load(Path))
      return std::move(*Header);
    std::ignore = sys::fs::create_directories(Directory);
    // The system releases the lock when its holder dies. It only saves work:
    // the rename is what keeps entries whole.
    Lock = ::open((Path + ".lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
    if (Lock >= 0)
      sys::RetryAfterSignal(-1, ::flock, Lock, LOCK_EX);
    if (auto Header = load(Path))
      return std::move(*Header);
  }

  Expected<CompiledHeader> Compiled = Compile();
  if (!Compiled)
    return Compiled.takeError();
  std::string Entry = encode(*Compiled);
  if (Lock >= 0) {
    pruneFolder(Directory, MaxBytes);
    save(Path, Entry);
  }
  if (auto Header = decode(MemoryBuffer::getMemBufferCopy(Entry)))
    return std::move(*Header);
  return createStringError("a library header changed while it was being read");
}

} // namespace smemlint
