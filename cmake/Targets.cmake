# The kinds of target in this project. Sources include each other by their
# path from the repository root.

add_library(smemlint_options INTERFACE)
target_include_directories(smemlint_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(smemlint_options INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions
  -fno-semantic-interposition
  # Clang blames callers of std::stable_sort for what libstdc++ 12 uses in it.
  -Wno-deprecated-declarations
  $<$<BOOL:${SMEMLINT_WERROR}>:-Werror>)
target_link_libraries(smemlint_options INTERFACE smemlint_llvm)

if(SMEMLINT_SANITIZE)
  target_compile_options(smemlint_options INTERFACE -O1 -gline-tables-only
    -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(smemlint_options INTERFACE -fsanitize=address,undefined)
endif()
if(SMEMLINT_FUZZ)
  target_compile_options(smemlint_options INTERFACE -fsanitize=fuzzer-no-link)
  target_link_options(smemlint_options INTERFACE -fsanitize=fuzzer-no-link)
endif()

# smemlint_library(NAME SOURCES ... [LINK ...]) makes the library smemlint_NAME.
function(smemlint_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_library(smemlint_${name} STATIC ${ARG_SOURCES})
  target_link_libraries(smemlint_${name} PUBLIC smemlint_options ${ARG_LINK})
endfunction()

# smemlint_test(NAME SOURCES ... [LINK ...]) makes the GoogleTest program
# NAME_test and registers it with CTest.
function(smemlint_test name)
  if(NOT SMEMLINT_TESTS)
    return()
  endif()
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  set_target_properties(${name}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  # Test code is cheap to run and slow to optimise.
  target_compile_options(${name}_test PRIVATE -O0)
  target_compile_definitions(${name}_test PRIVATE
    SMEMLINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_test PRIVATE
    smemlint_options ${ARG_LINK} GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}_test)
  if(SMEMLINT_SANITIZE)
    # LLVM's allocators poison memory in their headers, and its prebuilt
    # libraries then use that memory without unpoisoning it.
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT ASAN_OPTIONS=allow_user_poisoning=0)
  endif()
endfunction()

# smemlint_embed(OUTPUT FOLDER NAME...) writes OUTPUT, which has a C++ pair of
# strings, {name, text}, for each of the files.
function(smemlint_embed output folder)
  set(table "")
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
    file(READ ${folder}/${name} text)
    string(APPEND table "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@table@" @ONLY)
endfunction()
