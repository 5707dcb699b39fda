smemlint_library(host
  SOURCES Explorer.cpp ExplorerCuda.cpp ExplorerMemory.cpp Term.cpp
  LINK smemlint_link)
