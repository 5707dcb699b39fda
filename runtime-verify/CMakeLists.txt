add_subdirectory(runner)

# The runner's sources are compiled in, so that a bundle needs no installed file.
smemlint_embed(RunnerFiles.inc runner ${SMEMLINT_RUNNER_FILES})

smemlint_library(bundle
  SOURCES Bundle.cpp EvidenceLines.cpp Launch.cpp Reproducer.cpp
  LINK smemlint_finding smemlint_ir smemlint_runner)
target_include_directories(smemlint_bundle PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

smemlint_test(bundle SOURCES BundleTest.cpp LINK smemlint_bundle)
