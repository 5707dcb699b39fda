smemlint_library(repair
  SOURCES Comparison.cpp Patch.cpp Repairs.cpp
  LINK smemlint_analysis smemlint_proposals smemlint_store smemlint_text)

smemlint_library(fixer
  SOURCES Diff.cpp Fixer.cpp
  LINK smemlint_pipeline smemlint_repair)

smemlint_test(patch SOURCES PatchTest.cpp LINK smemlint_fixer)
smemlint_test(repair SOURCES RepairTest.cpp LINK smemlint_cli_testing)
