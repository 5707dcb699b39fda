#include "tool/base/ChildProcess.h"
#include "gtest/gtest.h"
#include <unistd.h>

using namespace llvm;

namespace smemlint {
namespace {

/// Blocks until a byte arrives. Gives 0 once no process can write any more.
char readByte(int Pipe) {
  char Byte = 0;
  return read(Pipe, &Byte, 1) == 1 ? Byte : 0;
}

bool writeByte(int Pipe, char Byte) { return write(Pipe, &Byte, 1) == 1; }

TEST(ChildProcess, TalksOverPipesAndTellsItsExitCode) {
  ChildProcess Child = cantFail(
      ChildProcess::fork({.PipeToChild = true, .PipeFromChild = true}));
  if (Child.isChild())
    _exit(writeByte(Child.output(), readByte(Child.input()) + 1) ? 3 : 4);
  EXPECT_FALSE(Child.hasEnded());
  ASSERT_TRUE(writeByte(Child.output(), 'a'));
  EXPECT_EQ(readByte(Child.input()), 'b');
  EXPECT_EQ(readByte(Child.input()), 0);
  EXPECT_EQ(Child.wait().describe(), "ended with status 3");
  EXPECT_TRUE(Child.hasEnded());
  close(Child.input());
  close(Child.output());
}

TEST(ChildProcess, AGrandchildDoesNotOutliveItsParent) {
  ChildProcess Child = cantFail(ChildProcess::fork({.PipeFromChild = true}));
  if (Child.isChild()) {
    if (cantFail(ChildProcess::fork({})).isChild())
      writeByte(Child.output(), 'a');
    while (true)
      pause();
  }
  ASSERT_EQ(readByte(Child.input()), 'a');
  Child.signal(SIGTERM);
  EXPECT_EQ(Child.wait().Signal, SIGTERM);
  EXPECT_EQ(readByte(Child.input()), 0);
  close(Child.input());
}

} // namespace
} // namespace smemlint
