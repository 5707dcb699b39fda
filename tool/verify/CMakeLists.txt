smemlint_library(verify
  SOURCES BundleFolder.cpp BundleResults.cpp Subjects.cpp
  LINK smemlint_bundle smemlint_output smemlint_pipeline smemlint_repair)

smemlint_test(verify SOURCES VerifyTest.cpp
              LINK smemlint_cli_testing smemlint_runner)
