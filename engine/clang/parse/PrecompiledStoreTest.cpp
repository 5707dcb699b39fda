#include "engine/clang/parse/PrecompiledStore.h"
#include "tests/support/ScratchFolder.h"
#include "gtest/gtest.h"
#include <atomic>
#include <csignal>
#include <sys/resource.h>
#include <thread>

using namespace llvm;

namespace smemlint {
namespace {

class PrecompiledStore : public testing::Test {
protected:
  std::string get(StringRef Key, uint64_t MaxBytes = MaxPrecompiledBytes) {
    auto Compile = [&]() -> Expected<CompiledHeader> {
      ++Compiles;
      return CompiledHeader{Bytes, {Input}};
    };
    return cantFail(loadOrCompile(Folder, Key, Compile, MaxBytes)).Bytes.str();
  }

  /// The store's files that have any content.
  std::vector<std::string> entries() const {
    std::vector<std::string> Names;
    std::error_code Failure;
    for (sys::fs::directory_iterator It(Folder, Failure), End; It != End;
         It.increment(Failure))
      if (It->status()->getSize() != 0)
        Names.push_back(sys::path::filename(It->path()).str());
    return Names;
  }

  ScratchFolder Scratch;
  std::string Folder = Scratch.path("store");
  std::string Input = Scratch.write("an input.h", "one");
  std::string Bytes = std::string(50000, 'x');
  std::atomic<int> Compiles = 0;
};

TEST_F(PrecompiledStore, CompilesOncePerKey) {
  for (StringRef Key : {"a", "b", "a", "b"})
    EXPECT_EQ(get(Key), Bytes);
  EXPECT_EQ(Compiles, 2);
}

TEST_F(PrecompiledStore, NoticesChangedInput) {
  get("a");
  Scratch.write("an input.h", "another");
  get("a");
  EXPECT_EQ(Compiles, 2);
}

TEST_F(PrecompiledStore, ReplacesDamagedEntry) {
  get("a");
  std::string Name = "store/" + entries().at(0);
  std::string Whole =
      (*MemoryBuffer::getFile(Scratch.path(Name)))->getBuffer().str();
  std::string Flipped = Whole;
  Flipped[Flipped.size() / 2] ^= 1;
  for (const std::string &Damaged :
       {Flipped, Whole.substr(0, 999), Whole.substr(0, 20), std::string()}) {
    Scratch.write(Name, Damaged);
    EXPECT_EQ(get("a"), Bytes);
  }
  get("a");
  EXPECT_EQ(Compiles, 5);
}

TEST_F(PrecompiledStore, ConcurrentCallersShareOneCompile) {
  {
    std::vector<std::jthread> Callers(8);
    for (std::jthread &Caller : Callers)
      Caller = std::jthread([&] { EXPECT_EQ(get("a"), Bytes); });
  }
  EXPECT_EQ(Compiles, 1);
}

TEST_F(PrecompiledStore, KilledCompilerBlocksNobody) {
  auto Die = []() -> Expected<CompiledHeader> {
    raise(SIGKILL);
    return CompiledHeader();
  };
  EXPECT_EXIT(cantFail(loadOrCompile(Folder, "a", Die)),
              testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(get("a"), Bytes);
}

TEST_F(PrecompiledStore, FailedWriteLeavesNothing) {
  const rlimit Small = {1000, 1000};
  EXPECT_EXIT(
      {
        signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &Small);
        _exit(get("a") != Bytes);
      },
      testing::ExitedWithCode(0), "");
  EXPECT_TRUE(entries().empty());
}

TEST_F(PrecompiledStore, WorksWithoutAFolder) {
  for (const std::string &Unusable : {std::string(), Input + "/below"}) {
    Folder = Unusable;
    EXPECT_EQ(get("a"), Bytes);
  }
}

TEST_F(PrecompiledStore, StaysBounded) {
  for (StringRef Key : {"a", "b", "c", "d", "e", "f"})
    get(Key, /*MaxBytes=*/Bytes.size() * 5 / 2);
  EXPECT_LE(entries().size(), 3u);
}

} // namespace
} // namespace smemlint
