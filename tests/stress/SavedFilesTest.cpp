// Sources and settings as editors and other systems save them.

#include "tests/support/TestProject.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

const std::string Source = "__global__ void reverse(int *data) { // NOTE\n"
                           " __shared__ int tile[64];\n"
                           " tile[threadIdx.x] = data[threadIdx.x];\n"
                           " data[threadIdx.x] = tile[63 - threadIdx.x];\n"
                           "}\n"
                           "void run(int *p) { reverse<<<1, 64>>>(p); }\n";
const std::string ByteOrderMark = "\xEF\xBB\xBF";

std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return join(to_vector(split(Text, Old)), New);
}

std::string inUtf16(StringRef Text) {
  std::string Wide = "\xFF\xFE";
  for (char C : Text)
    Wide += {C, '\0'};
  return Wide;
}

auto findsRace() {
  return exits(1, HasSubstr(":4:22: warning: read of 'tile[63]'"),
               HasSubstr("1 finding"));
}

class SavedFiles : public Test, public TestProject {};

TEST_F(SavedFiles, EncodingsAndLineEndsGiveTheSameFinding) {
  for (const std::string &Text :
       {Source, ByteOrderMark + Source, replaced(Source, "\n", "\r\n"),
        replaced(Source, "\n", "\r"), replaced(Source, " ", "\t"),
        replaced(Source, "NOTE", "gr\xF6\xDF\x65"),
        replaced(Source, "NOTE", "\xB9\xB2\xCF\xED\xC4\xDA\xB4\xE6"),
        StringRef(Source).rtrim().str(), Source + "\x1A"}) {
    write("a.cu", Text);
    EXPECT_THAT(lint(), findsRace()) << Text;
  }
}

TEST_F(SavedFiles, WhatIsNoSourceTextIsNamed) {
  EXPECT_THAT(lint(), exits(2, "", HasSubstr("no CUDA sources")));
  write("a.cu", inUtf16(Source));
  EXPECT_THAT(lint(), exits(2, "", HasSubstr("UTF-16")));
  write("a.cu", StringRef("\177ELF\0\0\0\0", 8));
  EXPECT_THAT(lint(), exits(2, "", HasSubstr("binary")));
  write("a.cu", "");
  EXPECT_THAT(lint(), exits(0, "", HasSubstr("0 kernels")));
}

TEST_F(SavedFiles, LinksLeadToEachFileOnce) {
  write("my códe/a.cu", Source);
  ASSERT_FALSE(sys::fs::create_link("..", path("my códe/up")));
  ASSERT_FALSE(sys::fs::create_link("my códe/a.cu", path("same.cu")));
  EXPECT_THAT(lint(), findsRace());
  ASSERT_FALSE(sys::fs::create_link("self.cu", path("self.cu")));
  EXPECT_THAT(lint({"self.cu"}), exits(2, "", HasSubstr("self.cu")));
}

TEST_F(SavedFiles, SettingsFromWindowsAreReadOrNamed) {
  write("a.cu", Source);
  ASSERT_THAT(lint({"--write-baseline=known.json"}), exits(0, _, _));
  std::string Known = read("known.json"), Config = "fail-on: never\n";
  auto FromNotepad = [](StringRef Text) {
    return ByteOrderMark + replaced(Text, "\n", "\r\n");
  };
  write("known.json", FromNotepad(Known));
  EXPECT_THAT(lint({"--baseline=known.json"}), exits(0, "", _));
  write("known.json", inUtf16(Known));
  EXPECT_THAT(lint({"--baseline=known.json"}),
              exits(2, "", HasSubstr("UTF-16")));
  write(".smemlint.yaml", FromNotepad(Config));
  EXPECT_THAT(lint(), exits(0, HasSubstr("warning"), _));
  write(".smemlint.yaml", inUtf16(Config));
  EXPECT_THAT(lint(), exits(2, "", HasSubstr("UTF-16")));
}

} // namespace
} // namespace smemlint
