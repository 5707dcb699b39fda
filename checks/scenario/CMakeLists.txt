smemlint_library(scenario
  SOURCES InputSearch.cpp ScenarioMaker.cpp Solver.cpp Unlaunched.cpp
          Valuation.cpp
  LINK smemlint_host ${Z3_LIBRARY})
