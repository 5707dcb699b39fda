smemlint_library(verdict SOURCES Vote.cpp LINK smemlint_checks)
