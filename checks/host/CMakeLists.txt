smemlint_library(host
  SOURCES Explorer.cpp ExplorerCalls.cpp ExplorerCuda.cpp ExplorerEscapes.cpp ExplorerMemory.cpp
          Term.cpp
  LINK smemlint_link)
