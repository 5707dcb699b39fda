# What tests share.

# Link this to write a program in the IR's text form, with TestProgram.h.
smemlint_library(ir_testing SOURCES TestProgram.cpp
  LINK smemlint_assumptions smemlint_ir_reader smemlint_link)
target_compile_options(smemlint_ir_testing PRIVATE -O0)

# Link this to parse a text with TestRequest.h.
smemlint_library(parse_testing SOURCES TestRequest.cpp LINK smemlint_toolkit)
target_compile_definitions(smemlint_parse_testing PRIVATE
  SMEMLINT_TEST_PRECOMPILED="${PROJECT_BINARY_DIR}/precompiled")

smemlint_library(outline SOURCES Outline.cpp
  LINK smemlint_frontend smemlint_parse_testing GTest::gmock)
target_compile_options(smemlint_outline PRIVATE -O0)

# Link this to use TestProject.h, which runs the real program.
add_library(smemlint_cli_testing INTERFACE)
add_dependencies(smemlint_cli_testing smemlint)
target_link_libraries(smemlint_cli_testing INTERFACE smemlint_base)
target_compile_definitions(smemlint_cli_testing INTERFACE
  SMEMLINT_PROGRAM="$<TARGET_FILE:smemlint>"
  SMEMLINT_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")

# Link this to talk to the language server with TestEditor.h.
smemlint_library(lsp_testing SOURCES TestEditor.cpp
  LINK smemlint_protocol smemlint_cli_testing GTest::gmock)
target_compile_options(smemlint_lsp_testing PRIVATE -O0)

# Link this to run the module and smemlint-clangd with Clang's real tools.
# clang-tidy itself is not sanitized, so it lacks the runtime.
set(preload "")
if(SMEMLINT_SANITIZE)
  execute_process(OUTPUT_VARIABLE preload OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND ${CMAKE_CXX_COMPILER}
            -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
endif()
add_library(smemlint_clang_tools_testing INTERFACE)
add_dependencies(smemlint_clang_tools_testing smemlint-tidy smemlint-clangd)
target_link_libraries(smemlint_clang_tools_testing INTERFACE smemlint_lsp_testing)
target_compile_definitions(smemlint_clang_tools_testing INTERFACE
  SMEMLINT_TIDY_PRELOAD="LD_PRELOAD=${preload}"
  SMEMLINT_TIDY_MODULE="$<TARGET_FILE:smemlint-tidy>"
  SMEMLINT_CLANGD_PROGRAM="$<TARGET_FILE:smemlint-clangd>"
  SMEMLINT_REAL_TIDY="clang-tidy-${LLVM_VERSION_MAJOR}"
  SMEMLINT_REAL_CLANGD="clangd-${LLVM_VERSION_MAJOR}")
