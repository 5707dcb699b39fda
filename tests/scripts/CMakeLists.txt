smemlint_test(compare SOURCES CompareTest.cpp LINK smemlint_cli_testing)
