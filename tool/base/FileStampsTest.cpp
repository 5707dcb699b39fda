#include "tool/base/FileStamps.h"
#include "tests/support/TestFolder.h"
#include <thread>

namespace smemlint {
namespace {

class Stamps : public testing::Test, public TestFolder {
protected:
  /// Notes the file "old", and "absent".
  FileStamps taken() {
    std::string Old = write("old", "1");
    // A file from the clock's present tick counts as new.
    while (FileStamps().isNewer(Old))
      std::this_thread::yield();
    FileStamps Taken;
    Taken.note(Old);
    Taken.note(path("absent"));
    EXPECT_TRUE(Taken.areCurrent());
    return Taken;
  }
};

TEST_F(Stamps, SeeAWriteOfTheSameSize) {
  FileStamps Before = taken();
  write("old", "2");
  EXPECT_FALSE(Before.areCurrent());
}

TEST_F(Stamps, SeeAFileGo) {
  FileStamps Before = taken();
  ASSERT_FALSE(llvm::sys::fs::remove(path("old")));
  EXPECT_FALSE(Before.areCurrent());
}

TEST_F(Stamps, SeeAFileCome) {
  FileStamps Before = taken();
  write("absent", "");
  EXPECT_FALSE(Before.areCurrent());
}

} // namespace
} // namespace smemlint
