smemlint_library(verdict
  SOURCES Coverage.cpp Doubts.cpp FaultSites.cpp Judge.cpp Merging.cpp
          Precedence.cpp
  LINK smemlint_check)

smemlint_test(verdict SOURCES VerdictTest.cpp
  LINK smemlint_verdict smemlint_ir_testing)
