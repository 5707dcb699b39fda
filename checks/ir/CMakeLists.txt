smemlint_library(ir SOURCES Print.cpp Serialize.cpp)
