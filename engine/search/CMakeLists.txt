smemlint_library(search
  SOURCES InputSearch.cpp ScenarioBounds.cpp ScenarioMaker.cpp
          ScenarioSnapshot.cpp Solver.cpp Unlaunched.cpp Valuation.cpp
  LINK smemlint_host ${Z3_LIBRARY})
