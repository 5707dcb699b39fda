smemlint_library(checks
  SOURCES DivergentBarrier.cpp DynamicSize.cpp Evidence.cpp Limits.cpp
          Misaligned.cpp OutOfBounds.cpp Overlap.cpp Race.cpp Uninitialized.cpp
  LINK smemlint_device smemlint_finding smemlint_search)
