smemlint_library(base
  SOURCES ChildProcess.cpp Failure.cpp FileStamps.cpp Files.cpp
          InterruptGuard.cpp Json.cpp Paths.cpp Process.cpp SourceFiles.cpp
          Watchdog.cpp Workers.cpp)

smemlint_test(base
  SOURCES ChildProcessTest.cpp FileStampsTest.cpp FilesTest.cpp WatchdogTest.cpp
          WorkersTest.cpp
  LINK smemlint_base)
