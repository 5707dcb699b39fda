smemlint_library(assumptions SOURCES Assumptions.cpp LINK smemlint_finding)
