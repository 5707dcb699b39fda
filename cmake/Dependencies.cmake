# Finds LLVM, Clang, Z3 and GoogleTest, and wraps them in interface targets.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(CLANG_CPP_LIBRARY clang-cpp REQUIRED HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
find_library(Z3_LIBRARY z3 REQUIRED)
find_package(Threads REQUIRED)

add_library(smemlint_llvm INTERFACE)
target_include_directories(smemlint_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(smemlint_llvm INTERFACE LLVM Threads::Threads)

add_library(smemlint_clang INTERFACE)
target_link_libraries(smemlint_clang INTERFACE ${CLANG_CPP_LIBRARY} smemlint_llvm)

if(SMEMLINT_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
endif()
