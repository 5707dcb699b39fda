smemlint_library(link SOURCES FunctionFacts.cpp Program.cpp LINK smemlint_finding smemlint_ir)
