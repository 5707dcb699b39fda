smemlint_library(block
  SOURCES Executor.cpp ExecutorLoops.cpp ExecutorMemory.cpp ExecutorSync.cpp
          Guard.cpp LaneArithmetic.cpp OverlapDetector.cpp RaceDetector.cpp
          RoleReplay.cpp SharedBounds.cpp SharedMemory.cpp
  LINK smemlint_link)
