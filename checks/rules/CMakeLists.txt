smemlint_library(rules
  SOURCES DivergentBarrier.cpp DynamicSize.cpp Evidence.cpp Limits.cpp
          Misaligned.cpp OutOfBounds.cpp Overlap.cpp Race.cpp Uninitialized.cpp
  LINK smemlint_block smemlint_finding smemlint_scenario)
