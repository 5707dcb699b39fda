smemlint_library(profile
  SOURCES Advisor.cpp BarrierSurvey.cpp BlockTrace.cpp Instructions.cpp
          PairFinder.cpp Profile.cpp WarpCost.cpp
  LINK smemlint_check)
