smemlint_library(verdict
  SOURCES Coverage.cpp Doubts.cpp Precedence.cpp Vote.cpp
  LINK smemlint_check)
