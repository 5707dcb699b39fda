smemlint_test(hostile_input SOURCES HostileCodeTest.cpp SavedFilesTest.cpp
  LINK smemlint_cli_testing)
