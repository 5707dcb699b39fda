add_library(smemlint-tidy MODULE Module.cpp TidyFlags.cpp UnitLint.cpp)
target_link_libraries(smemlint-tidy PRIVATE smemlint_pipeline smemlint_output)
set_target_properties(smemlint-tidy PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# The cache tells builds apart by the note. No symbol may clash with another
# module's.
target_link_options(smemlint-tidy PRIVATE LINKER:--build-id LINKER:--exclude-libs,ALL)

# Link this to run the module and smemlint-clangd with Clang's real tools.
if(SMEMLINT_TESTS)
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
endif()

smemlint_test(tidy SOURCES ModuleTest.cpp LINK smemlint_clang_tools_testing)
