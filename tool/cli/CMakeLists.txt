smemlint_library(cli
  SOURCES ClangCommands.cpp Commands.cpp Destination.cpp Explain.cpp Lint.cpp
          LintArguments.cpp Options.cpp Output.cpp Report.cpp Serve.cpp
          Terminal.cpp Verify.cpp
  LINK smemlint_output smemlint_pipeline smemlint_lsp
       smemlint_clang_command smemlint_report smemlint_verify)

smemlint_test(command_line SOURCES CommandLineTest.cpp DestinationTest.cpp
  LINK smemlint_cli_testing)
smemlint_test(manual SOURCES ManualTest.cpp LINK smemlint_cli_testing smemlint_output)
