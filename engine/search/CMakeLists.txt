smemlint_library(search
  SOURCES EdgeSearch.cpp InputSearch.cpp InputSpace.cpp ScenarioMaker.cpp
          ScenarioSnapshot.cpp Solver.cpp Unlaunched.cpp Valuation.cpp
  LINK smemlint_host ${Z3_LIBRARY})

smemlint_test(search SOURCES ScenarioTest.cpp
  LINK smemlint_search smemlint_ir_testing)
