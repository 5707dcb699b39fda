smemlint_library(ir SOURCES Fold.cpp Print.cpp Serialize.cpp)

smemlint_test(serialize SOURCES SerializeTest.cpp LINK smemlint_ir)
