if(SMEMLINT_TESTS)
  add_subdirectory(fuzz)
  add_subdirectory(property)
endif()

smemlint_test(hostile_input SOURCES HostileCodeTest.cpp SavedFilesTest.cpp
  LINK smemlint_cli_testing)
