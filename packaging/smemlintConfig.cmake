# Read by find_package(smemlint). Defines the program smemlint::smemlint, and
#
#   smemlint_add_target(NAME [ALL] [PATHS path...] [OPTIONS option...])
#
# which adds a target that lints PATHS, or else the current source folder.

include("${CMAKE_CURRENT_LIST_DIR}/smemlintTargets.cmake")

function(smemlint_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "ALL" "" "PATHS;OPTIONS")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "smemlint_add_target: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT ARG_PATHS)
    set(ARG_PATHS .)
  endif()
  set(all "")
  if(ARG_ALL)
    set(all ALL)
  endif()
  set(database "")
  if(CMAKE_EXPORT_COMPILE_COMMANDS)
    set(database -p "${CMAKE_BINARY_DIR}")
  endif()
  add_custom_target(${name} ${all}
    COMMAND smemlint::smemlint ${database} ${ARG_PATHS} ${ARG_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
endfunction()
