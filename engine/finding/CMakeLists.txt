smemlint_library(finding SOURCES Finding.cpp Occurrences.cpp Names.cpp)
smemlint_test(finding SOURCES NamesTest.cpp LINK smemlint_finding)
