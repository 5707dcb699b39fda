smemlint_library(host
  SOURCES Escapes.cpp Exploration.cpp Explorer.cpp Heap.cpp HostCalls.cpp
          HostMachine.cpp HostValues.cpp LaunchRecorder.cpp OptIns.cpp
          PathConditions.cpp Term.cpp
  LINK smemlint_assumptions smemlint_link)

smemlint_test(host SOURCES ExplorerTest.cpp
  LINK smemlint_host smemlint_ir_testing)
