smemlint_library(cli
  SOURCES Commands.cpp Explain.cpp Lint.cpp LintArguments.cpp Options.cpp
          Terminal.cpp
  LINK smemlint_output smemlint_pipeline)
