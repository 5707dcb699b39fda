smemlint_library(finding SOURCES CheckInfo.cpp Finding.cpp)
smemlint_test(finding SOURCES CheckInfoTest.cpp LINK smemlint_finding)
