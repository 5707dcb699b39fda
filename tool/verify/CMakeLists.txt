smemlint_library(verify
  SOURCES BundleFindings.cpp BundleFolder.cpp BundleResults.cpp
  LINK smemlint_bundle smemlint_output smemlint_pipeline smemlint_repair)

smemlint_test(verify SOURCES VerifyTest.cpp
              LINK smemlint_cli_testing smemlint_runner)
