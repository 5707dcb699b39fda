smemlint_library(finding SOURCES CheckInfo.cpp)
smemlint_test(finding SOURCES CheckInfoTest.cpp LINK smemlint_finding)
