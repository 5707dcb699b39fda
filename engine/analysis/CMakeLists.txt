smemlint_library(analysis
  SOURCES Analysis.cpp LaunchAnalysis.cpp LaunchQueue.cpp Results.cpp
  LINK smemlint_profile smemlint_verdict)

smemlint_test(analysis
  SOURCES AnalysisTest.cpp HostValuesTest.cpp
  LINK smemlint_analysis smemlint_parse smemlint_parse_testing)
