smemlint_library(host
  SOURCES Explorer.cpp ExplorerCalls.cpp ExplorerEscapes.cpp
          ExplorerLaunches.cpp ExplorerMemory.cpp ExplorerOptIns.cpp Term.cpp
  LINK smemlint_link)
