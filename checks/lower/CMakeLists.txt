smemlint_library(lower
  SOURCES Aggregates.cpp AsyncModels.cpp Builder.cpp Calls.cpp
          ContainerModels.cpp Destructors.cpp DeviceModels.cpp Globals.cpp
          GroupModels.cpp LibraryModels.cpp Lower.cpp Models.cpp Places.cpp
          Ptx.cpp PtxRegisters.cpp PtxSyntax.cpp Recovery.cpp Roots.cpp
          RuntimeModels.cpp Scalars.cpp SourceMap.cpp Statements.cpp
          UnitLowering.cpp VirtualCalls.cpp
  LINK smemlint_clang)

smemlint_test(lower
  SOURCES LowerTest.cpp
  LINK smemlint_parse smemlint_parse_testing smemlint_ir)
