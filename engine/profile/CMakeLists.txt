smemlint_library(profile
  SOURCES Advisor.cpp BankConflict.cpp BlockTrace.cpp Instructions.cpp
          OverAllocated.cpp Profile.cpp Uncoalesced.cpp WarpCost.cpp
  LINK smemlint_checks)

smemlint_test(advice
  SOURCES AdviceTest.cpp
  LINK smemlint_analysis smemlint_parse smemlint_parse_testing)
