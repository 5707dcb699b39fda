smemlint_library(device
  SOURCES BlindRaces.cpp Compatibility.cpp Derivation.cpp Executor.cpp
          ExecutorCopies.cpp ExecutorExchange.cpp ExecutorLoops.cpp
          ExecutorMemory.cpp ExecutorPaths.cpp ExecutorSync.cpp Guard.cpp
          LaneArithmetic.cpp OverlapDetector.cpp RaceDetector.cpp RoleReplay.cpp
          SharedBounds.cpp SharedMemory.cpp SharedReads.cpp
  LINK smemlint_link)
