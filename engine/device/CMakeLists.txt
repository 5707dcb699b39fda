smemlint_library(device
  SOURCES BulkAccesses.cpp Compatibility.cpp Derivation.cpp DeviceCalls.cpp
          Exchange.cpp Executor.cpp Guard.cpp LaneArithmetic.cpp LoopRunner.cpp
          Placement.cpp RunningBlock.cpp SharedMemory.cpp SharedObjects.cpp
          SharedReader.cpp ThreadMemory.cpp ThreadPaths.cpp ThreadValues.cpp
          ordering/EpochOrdering.cpp ordering/RoleReplay.cpp
  LINK smemlint_assumptions smemlint_link)

smemlint_test(device SOURCES ExecutorTest.cpp
  LINK smemlint_device smemlint_ir_testing)
