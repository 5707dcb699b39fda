add_library(smemlint-tidy MODULE Module.cpp TidyFlags.cpp UnitLint.cpp)
target_link_libraries(smemlint-tidy PRIVATE smemlint_pipeline smemlint_output)
set_target_properties(smemlint-tidy PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# The cache tells builds apart by the note. No symbol may clash with another
# module's.
target_link_options(smemlint-tidy PRIVATE LINKER:--build-id LINKER:--exclude-libs,ALL)

smemlint_test(tidy SOURCES ModuleTest.cpp LINK smemlint_clang_tools_testing)
