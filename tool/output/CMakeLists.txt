# The checks' pages are compiled in, so that `explain` needs no installed file.
set(folder ${PROJECT_SOURCE_DIR}/docs/checks)
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/cuda-*.md)
smemlint_embed(CheckPages.inc ${folder} ${pages})

smemlint_library(output
  SOURCES CheckPages.cpp Formats.cpp GitHub.cpp GitLab.cpp Glyphs.cpp Json.cpp
          Sarif.cpp Summary.cpp Text.cpp
  LINK smemlint_ir smemlint_gate)
target_include_directories(smemlint_output PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

smemlint_test(output SOURCES FormatsTest.cpp LINK smemlint_output)
