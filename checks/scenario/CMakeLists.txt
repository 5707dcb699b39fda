smemlint_library(scenario
  SOURCES InputSearch.cpp ScenarioBounds.cpp ScenarioMaker.cpp
          ScenarioSnapshot.cpp Solver.cpp Unlaunched.cpp Valuation.cpp
  LINK smemlint_host ${Z3_LIBRARY})
