smemlint_library(repair
  SOURCES Comparison.cpp Patch.cpp Repairs.cpp
  LINK smemlint_analysis smemlint_proposals smemlint_store)
