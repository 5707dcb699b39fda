smemlint_library(oracle
  SOURCES Alarm.cpp Fibers.cpp Generator.cpp HostGenerator.cpp Kernel.cpp
          Oracle.cpp Replay.cpp)

smemlint_test(property SOURCES PropertyTest.cpp
  LINK smemlint_oracle smemlint_cli_testing)
target_compile_definitions(property_test PRIVATE
  SMEMLINT_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
