smemlint_test(compatibility SOURCES ReleasedFormatsTest.cpp
  LINK smemlint_cli_testing smemlint_runner)
