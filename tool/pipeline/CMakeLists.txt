smemlint_library(store
  SOURCES Cache.cpp ParseCache.cpp
  LINK smemlint_project)

smemlint_library(pipeline
  SOURCES AffectedUnits.cpp Fixer.cpp Linter.cpp ReportBuilder.cpp
          StageRunner.cpp StageRunnerRepairs.cpp
  LINK smemlint_store smemlint_project smemlint_gate smemlint_parse
       smemlint_analysis smemlint_repair)

smemlint_test(cache SOURCES CacheTest.cpp LINK smemlint_store)
smemlint_test(affected_units SOURCES AffectedUnitsTest.cpp LINK smemlint_cli_testing)
smemlint_test(fixer SOURCES FixerTest.cpp LINK smemlint_pipeline smemlint_cli_testing)
smemlint_test(coverage SOURCES CoverageTest.cpp LINK smemlint_cli_testing)
