smemlint_library(profile
  SOURCES Advisor.cpp BlockTrace.cpp Instructions.cpp Profile.cpp WarpCost.cpp
  LINK smemlint_check)
