smemlint_library(search
  SOURCES EdgeSearch.cpp InputSearch.cpp InputSpace.cpp ScenarioMaker.cpp
          ScenarioSnapshot.cpp Solver.cpp Unlaunched.cpp Valuation.cpp
  LINK smemlint_host ${Z3_LIBRARY})
