smemlint_library(gate
  SOURCES Baseline.cpp Changes.cpp ExitCode.cpp Filter.cpp Fingerprint.cpp
          NoLint.cpp
  LINK smemlint_config)

smemlint_test(gate SOURCES GateTest.cpp LINK smemlint_gate)
