smemlint_library(analysis
  SOURCES Analysis.cpp LaunchAnalysis.cpp LaunchQueue.cpp Results.cpp Verdicts.cpp
  LINK smemlint_advice smemlint_rules)

smemlint_test(analysis
  SOURCES AnalysisTest.cpp HostValuesTest.cpp LabelledCasesTest.cpp
  LINK smemlint_analysis smemlint_parse smemlint_parse_testing)
