#include "tests/support/TestFolder.h"
#include "tool/lsp/Positions.h"

using namespace llvm;
using namespace testing;

namespace smemlint::lsp {
namespace {

/// The bodies, and "error" for each fault, with \p Step bytes fed at a time.
std::vector<std::string> framesOf(StringRef Bytes, size_t Step = SIZE_MAX) {
  FrameReader Reader;
  std::vector<std::string> Seen;
  for (; !Bytes.empty(); Bytes = Bytes.substr(Step)) {
    Reader.append(Bytes.take_front(Step));
    while (auto Body = expectedToOptional(Reader.next()).value_or("error"))
      Seen.push_back(*Body);
  }
  return Seen;
}

TEST(Frames, MayArriveInAnyPieces) {
  std::string Bytes = frame("one") + frame("") +
                      "content-length: 3\r\nContent-Type: x\r\n\r\ntwo";
  for (size_t Step : {1, 7, 1000})
    EXPECT_THAT(framesOf(Bytes, Step), ElementsAre("one", "", "two"));
}

TEST(Frames, ABadHeaderCostsOneMessage) {
  for (std::string Header :
       {"Content-Type: x", "Content-Length: -1", "Content-Length: many",
        "Content-Length: 99999999999999999999", "Content-Length: 4000000000"})
    EXPECT_THAT(framesOf(Header + "\r\n\r\n{}" + frame("next")),
                ElementsAre("error", "next"));
}

TEST(Frames, AnEndlessHeaderIsDropped) {
  EXPECT_THAT(framesOf(std::string(80000, 'x') + frame("next"), 4096),
              ElementsAre("error", "next"));
}

TEST(Uris, OddNamesComeBackUnchanged) {
  for (std::string Path : {"/a b/é.cu", "/100%/#?.cu", "/latin\xE9.cu"})
    EXPECT_EQ(pathOfUri(uriOfPath(Path)), Path);
}

TEST(Uris, OnlyFilesHavePaths) {
  for (StringRef Uri : {"", "untitled:1", "file:", "/a.cu", "file:///a%00b"})
    EXPECT_EQ(pathOfUri(Uri), "");
}

TEST(Positions, CountTheUnitsOfTheEncoding) {
  EXPECT_EQ(lengthIn(Encoding::Utf8, "aé€😀"), 10U);
  EXPECT_EQ(lengthIn(Encoding::Utf16, "aé€😀"), 5U);
  EXPECT_EQ(lengthIn(Encoding::Utf32, "aé€😀"), 4U);
  EXPECT_EQ(lengthIn(Encoding::Utf16, "\xE9 x\xF0"), 4U);
}

std::string changed(std::string Text, Range Span) {
  Error Failed = applyChange(Text, json::Object{{"range", Span}, {"text", "|"}},
                             Encoding::Utf16);
  return Failed ? toString(std::move(Failed)) : Text;
}

TEST(Changes, KnowEachKindOfLineEnd) {
  EXPECT_EQ(changed("a\r\nb\rc\n😀de", {{3, 2}, {3, 3}}), "a\r\nb\rc\n😀|e");
}

TEST(Changes, StopAtTheEndOfALineOrOfTheText) {
  EXPECT_EQ(changed("ab\r\nc", {{0, 9}, {0, 9}}), "ab|\r\nc");
  EXPECT_EQ(changed("ab\nc", {{0, 1}, {INT64_MAX, INT64_MAX}}), "a|");
}

TEST(Changes, MustNotRunBackwards) {
  EXPECT_THAT(changed("ab", {{0, 2}, {0, 1}}), HasSubstr("ends before"));
}

} // namespace
} // namespace smemlint::lsp
