smemlint_library(ir SOURCES Print.cpp Serialize.cpp)

smemlint_test(serialize SOURCES SerializeTest.cpp LINK smemlint_ir)
