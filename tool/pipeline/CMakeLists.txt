smemlint_library(store
  SOURCES Cache.cpp ParseCache.cpp ParsedUnit.cpp
  LINK smemlint_base smemlint_ir)

smemlint_library(pipeline
  SOURCES Engine.cpp EngineRepairs.cpp Linter.cpp
  LINK smemlint_store smemlint_project smemlint_gate smemlint_parse
       smemlint_analysis smemlint_repair)

smemlint_test(cache SOURCES CacheTest.cpp LINK smemlint_store)
