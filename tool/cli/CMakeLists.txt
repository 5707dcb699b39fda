smemlint_library(cli
  SOURCES ClangCommands.cpp Commands.cpp Explain.cpp Lint.cpp LintArguments.cpp
          Options.cpp Output.cpp Report.cpp Serve.cpp Terminal.cpp Verify.cpp
  LINK smemlint_fixer smemlint_output smemlint_pipeline smemlint_lsp
       smemlint_clang_command smemlint_report smemlint_verify)

# Link this to use TestProject.h, which runs the real program.
add_library(smemlint_cli_testing INTERFACE)
add_dependencies(smemlint_cli_testing smemlint)
target_link_libraries(smemlint_cli_testing INTERFACE smemlint_base)
target_compile_definitions(smemlint_cli_testing INTERFACE
  SMEMLINT_PROGRAM="$<TARGET_FILE:smemlint>"
  SMEMLINT_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")

smemlint_test(command_line SOURCES CommandLineTest.cpp LINK smemlint_cli_testing)
smemlint_test(manual SOURCES ManualTest.cpp LINK smemlint_cli_testing smemlint_output)
