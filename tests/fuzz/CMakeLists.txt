# smemlint_fuzzer(Name LIBRARY) makes fuzz_name from Name.cpp. Its test only
# replays the seeds.
function(smemlint_fuzzer source library)
  string(TOLOWER ${source} name)
  set(seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  if(SMEMLINT_FUZZ)
    add_executable(fuzz_${name} Fuzzer.cpp ${source}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} -runs=0 ${seeds})
  else()
    # Compiled all the same, so that it keeps up with its parser.
    add_library(fuzz_${name} OBJECT Fuzzer.cpp ${source}.cpp)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE ${library})
endfunction()

smemlint_fuzzer(Baseline smemlint_gate)
smemlint_fuzzer(Config smemlint_config)
smemlint_fuzzer(Flags smemlint_config)
smemlint_fuzzer(Lsp smemlint_protocol)
smemlint_fuzzer(Sanitizer smemlint_runner)
