add_subdirectory(runner)

# The runner's sources are compiled in, so that a bundle needs no installed file.
set(table "")
foreach(name IN LISTS SMEMLINT_RUNNER_FILES)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS runner/${name})
  file(READ runner/${name} text)
  string(APPEND table "{\"${name}\", R\"runner(${text})runner\"},\n")
endforeach()
file(CONFIGURE OUTPUT RunnerFiles.inc CONTENT "@table@" @ONLY)

smemlint_library(bundle
  SOURCES Bundle.cpp Launch.cpp Places.cpp Reproducer.cpp
  LINK smemlint_finding smemlint_ir smemlint_runner)
target_include_directories(smemlint_bundle PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

smemlint_test(bundle SOURCES BundleTest.cpp LINK smemlint_bundle)
