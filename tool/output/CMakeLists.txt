# The checks' pages are compiled in, so that `explain` needs no installed file.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/cuda-*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(table "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ ${page} text)
  string(APPEND table "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT CheckPages.inc CONTENT "@table@" @ONLY)

smemlint_library(output
  SOURCES CheckPages.cpp Formats.cpp GitHub.cpp GitLab.cpp Glyphs.cpp Json.cpp
          Sarif.cpp Summary.cpp Text.cpp
  LINK smemlint_gate)
target_include_directories(smemlint_output PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

smemlint_test(output SOURCES FormatsTest.cpp LINK smemlint_output)
