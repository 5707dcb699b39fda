# Clang's tools for source text, behind headers that include none of Clang's.
smemlint_library(text
  SOURCES EditedText.cpp Lexing.cpp TextIndex.cpp
  LINK smemlint_clang)

smemlint_test(text
  SOURCES EditedTextTest.cpp LexingTest.cpp TextIndexTest.cpp
  LINK smemlint_text)
