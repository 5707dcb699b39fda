smemlint_library(link SOURCES FunctionFacts.cpp Program.cpp LINK smemlint_finding smemlint_ir)

smemlint_test(link SOURCES ProgramTest.cpp
  LINK smemlint_ir_testing)
